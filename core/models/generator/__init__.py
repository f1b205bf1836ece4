"""PIDiffSign: from glosses to poses."""
