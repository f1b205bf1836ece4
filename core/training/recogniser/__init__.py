"""Trains the recogniser."""
