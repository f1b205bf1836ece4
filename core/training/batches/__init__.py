"""A corpus as training examples for the generator and the recogniser."""
