"""Small parts, and the look that they share."""
