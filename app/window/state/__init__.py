"""What the window knows, as typed models with no widgets. Widgets listen to them."""
