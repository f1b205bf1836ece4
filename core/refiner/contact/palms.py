"""Restores a crushed palm. Its fingers overlap at their very bases, where turning them does no good."""

import numpy as np

from signstudio.core.body.shape import PALM_LENGTH
from signstudio.core.body.skeleton import FINGERS, SIDES
from signstudio.core.body.vectors import dot, norm, to_columns, unit
from signstudio.core.refiner.contact.retreat import open_hand_bones, turned_towards
from signstudio.core.refiner.contact.solver import faded

CRUSHED = 0.014 / PALM_LENGTH  # the least space between two knuckles, as a share of the palm's length
_KNUCKLES = np.array([[side.finger(name) for name in FINGERS[1:]] for side in SIDES])
_ROOTS = np.array([[side.root] for side in SIDES])


def crushed_palms(joints: np.ndarray) -> np.ndarray:
    """(2, frames): whether the right and the left hand's knuckles are too close, or out of order."""
    columns = to_columns(joints)
    palms = columns.take(_KNUCKLES, axis=1) - columns.take(_ROOTS, axis=1)  # (3, sides, fingers, frames)
    across = unit(palms[:, :, -1:] - palms[:, :, :1])
    spaces = dot(palms[:, :, 1:] - palms[:, :, :-1], across)
    return spaces.min(axis=1) < CRUSHED * norm(palms).mean(axis=1) - 1e-6


def restore_palms(joints: np.ndarray, crushed: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """The crushed palms take the shape of the model hand's. Their fingers point as they did."""
    restored = joints.copy()
    for side, frames in zip(SIDES, crushed, strict=True):
        if frames.any():
            hand = restored[:, side.hand]
            palm = hand[:, 1::4] - hand[:, :1]
            turned = turned_towards(palm, open_hand_bones(joints, side)[:, 1::4], faded(frames, kernel)[:, None, None])
            hand[:, 1:] += (turned - palm).repeat(4, axis=1)  # each digit goes with its knuckle
    return restored
