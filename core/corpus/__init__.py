"""Labelled recordings, split for training."""
