"""The renderer. It draws off the screen, so it serves the window and a machine with no display alike."""

import OpenGL

OpenGL.ERROR_CHECKING = False  # it doubles the cost of each call
