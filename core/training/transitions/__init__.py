"""Trains the transitions networks."""
