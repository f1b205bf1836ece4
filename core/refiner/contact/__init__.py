"""The contact stage, which parts what overlaps. `parting` leads; the other modules are its steps."""
