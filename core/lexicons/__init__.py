"""Dictionaries of recorded signs."""
