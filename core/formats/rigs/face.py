"""The face that a rig's morph targets show."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Morph(NamedTuple):
    shows: np.ndarray  # (52,) how much of it each of ARKit's weights asks for
    weights: np.ndarray  # (frames,)


def face_from(morphs: Iterable[Morph]) -> np.ndarray | None:
    """(frames, 52), or None if no known target is ever used. Meshes repeat each other's targets, so none is added."""
    face = None
    for shows, weights in morphs:
        if shows.any() and weights.any():
            own = np.outer(weights, shows / (shows @ shows))
            face = own if face is None else np.maximum(face, own)
    return None if face is None else face.clip(0, 1)
