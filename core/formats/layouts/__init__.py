"""What the numbers in a file of landmarks mean, whichever container they came in."""
