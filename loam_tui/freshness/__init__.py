"""Git history, baselines and the triggers F1-F4."""
