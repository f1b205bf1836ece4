"""Cuts long clips into pieces whose arrays fit in the processor's cache."""

from collections.abc import Sequence
from itertools import pairwise


def chunks(frames: int, size: int = 2500, cuts: Sequence[int] = ()) -> list[slice]:
    """A new one also starts at each of the `cuts`."""
    pieces = []
    for first, end in pairwise(sorted({0, frames, *(cut for cut in cuts if 0 < cut < frames)})):
        pieces += [slice(start, min(start + size, end)) for start in range(first, end, size)]
    return pieces
