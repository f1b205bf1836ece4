"""What the figure looks like, as plain triangles. The window and the picture formats both draw from here."""
