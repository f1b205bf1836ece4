"""Measures of how well something is signed."""
