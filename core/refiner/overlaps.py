"""Measures a clip's overlaps."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from signstudio.core.body.proximity import find_contacts
from signstudio.core.body.shape import body_shape
from signstudio.core.body.skeleton import JOINTS
from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.checks import CHECK_OF_PAIR, OVERLAPS
from signstudio.core.refiner.chunks import chunks
from signstudio.core.support.parallel import in_threads

CHUNK = 250  # frames; each has over a thousand pairs of parts
CHUNKS_KEPT = 200  # under 40 MB


class Deepest(NamedTuple):
    """The deepest overlap in each frame, for each check in OVERLAPS."""

    depth: np.ndarray  # (frames, 7) metres, 0 if there is none
    parts: np.ndarray  # (frames, 7, 2)
    place: np.ndarray  # (frames, 7, 3)


def deepest_overlaps(clip: Clip, cuts: Sequence[int] = ()) -> Deepest:
    """If `cuts` divide the clip into sections, those that were measured lately are remembered."""

    def measured(chunk: slice) -> Deepest:
        joints, head = clip.joints[chunk], None if clip.head is None else clip.head[chunk]
        return (
            _remembered(joints.tobytes(), b"" if head is None else head.tobytes()) if cuts else _deepest(joints, head)
        )

    found = in_threads(measured, chunks(len(clip), CHUNK, cuts))
    return Deepest(*map(np.concatenate, zip(*found, strict=True)))


@lru_cache(CHUNKS_KEPT)
def _remembered(joints: bytes, head: bytes) -> Deepest:
    turns = np.frombuffer(head, np.float32).reshape(-1, 4) if head else None
    return _deepest(np.frombuffer(joints, np.float32).reshape(-1, JOINTS, 3), turns)


def _deepest(joints: np.ndarray, head: np.ndarray | None) -> Deepest:
    found = find_contacts(body_shape(joints, head))
    found = found.deepest_by(CHECK_OF_PAIR[*found.parts])
    cells = len(joints), len(OVERLAPS)
    deepest = Deepest(np.zeros(cells, np.float32), np.zeros((*cells, 2), np.uint8), np.zeros((*cells, 3), np.float32))
    cell = found.frames, CHECK_OF_PAIR[*found.parts] - OVERLAPS[0]
    deepest.depth[cell], deepest.parts[cell], deepest.place[cell] = found.depth, found.parts.T, found.point.T
    return deepest
