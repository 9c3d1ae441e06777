"""Snapshots of a workspace, and the actions that the CLI and the dashboard share."""
