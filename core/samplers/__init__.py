"""The noise schedule and the sampler that every model shares."""
