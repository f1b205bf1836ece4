"""The 3-D views."""
