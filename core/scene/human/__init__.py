"""Builds the human signer from MakeHuman's CC0 data, which the `anny` package carries, and dresses it."""
