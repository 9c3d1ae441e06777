"""The five panes. Each owns its keys and handlers."""
