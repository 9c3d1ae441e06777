"""The hook's entry point, and an adapter and installer for each agent."""
