"""The memory files: reading them into frozen values, and the one safe writer."""
