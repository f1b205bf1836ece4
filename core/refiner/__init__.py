"""Makes a clip possible, and finds what is impossible in one."""
