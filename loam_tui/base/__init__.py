"""What every layer needs: places, settings, errors, safe text. Light enough for the hook."""
