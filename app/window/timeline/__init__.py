"""Everything that is laid out along time, under the 3-D views."""
