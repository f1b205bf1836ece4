"""The window. State lives in `session`, `playhead` and `viewpoint`; the widgets listen to them."""
