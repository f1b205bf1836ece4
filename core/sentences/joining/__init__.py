"""From isolated clips to one sentence."""
