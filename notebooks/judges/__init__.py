"""What the checks of several lessons share. A lesson imports these from `checker.judges`."""
