"""Sign-D2C, and a lighter network after it: the frames between two stretches of signing."""
