"""The window. Its state lives in `state/`, which has no widgets; the widgets listen to it."""
