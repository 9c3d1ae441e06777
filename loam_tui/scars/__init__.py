"""Remembered failures, and the reflex that blocks a repeat. Light enough for the hook."""
