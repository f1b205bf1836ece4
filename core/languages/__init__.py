"""Language packs, lexicons, and the way from text to glosses."""
