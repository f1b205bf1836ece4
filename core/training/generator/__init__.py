"""Trains the generator."""
