"""The networks, and the objects that sign with them."""
