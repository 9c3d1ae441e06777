"""The review of what agents wrote since the person last looked."""
