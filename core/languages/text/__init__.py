"""From typed text to glosses, by lookup."""
