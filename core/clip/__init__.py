"""`Clip`, its tracks, and the operations along time that every edit is built from."""
