"""Errors, progress, workers, settings, safe writes and tables. Nothing here knows about signing."""
