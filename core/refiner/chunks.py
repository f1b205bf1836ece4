"""Cuts long clips into pieces whose arrays fit in the processor's cache."""

from collections.abc import Sequence
from itertools import pairwise


def chunks(frames: int, size: int = 2500, cuts: Sequence[int] = ()) -> list[slice]:
    """A new one also starts at each of the `cuts`."""
    sections = pairwise(sorted({0, frames, *(cut for cut in cuts if cut < frames)}))
    return [slice(start, min(start + size, end)) for first, end in sections for start in range(first, end, size)]
