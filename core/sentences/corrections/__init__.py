"""Corrections by hand: layers over a sign, whichever way it was made."""
