"""Measures a clip's overlaps."""

from typing import NamedTuple

import numpy as np

from signstudio.core.body.proximity import Contacts, find_contacts
from signstudio.core.body.shape import body_shape
from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.checks import CHECK_OF_PAIR, OVERLAPS
from signstudio.core.refiner.chunks import chunks
from signstudio.core.support.parallel import in_threads

CHUNK = 250  # frames; each has over a thousand pairs of parts


class Deepest(NamedTuple):
    """The deepest overlap in each frame, for each check in OVERLAPS."""

    depth: np.ndarray  # (frames, 7) metres, 0 if there is none
    parts: np.ndarray  # (frames, 7, 2)
    place: np.ndarray  # (frames, 7, 3)


def overlapping(clip: Clip, frames: slice) -> Contacts:
    """Every pair of parts that overlaps in these frames, which it numbers from 0."""
    return find_contacts(body_shape(clip.joints[frames], None if clip.head is None else clip.head[frames]))


def deepest_overlaps(clip: Clip) -> Deepest:
    cells = len(clip), len(OVERLAPS)
    deepest = Deepest(np.zeros(cells, np.float32), np.zeros((*cells, 2), np.uint8), np.zeros((*cells, 3), np.float32))

    def fill(chunk: slice) -> None:
        found = overlapping(clip, chunk)
        found = found.deepest_by(CHECK_OF_PAIR[*found.parts])
        cell = chunk.start + found.frames, CHECK_OF_PAIR[*found.parts] - OVERLAPS[0]
        deepest.depth[cell], deepest.parts[cell], deepest.place[cell] = found.depth, found.parts.T, found.point.T

    in_threads(fill, chunks(len(clip), CHUNK))
    return deepest
