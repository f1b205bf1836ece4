"""The renderer. It draws off the screen, so it serves the window and a machine with no display alike."""
