"""Restores a crushed palm. Its fingers overlap at their very bases, where turning them does no good."""

import numpy as np

from signstudio.core.body.shape import PALM_LENGTH
from signstudio.core.body.skeleton import FINGERS, JOINTS, SIDES
from signstudio.core.body.vectors import dot, norm, to_columns, unit
from signstudio.core.refiner.contact.retreat import blend_bones, clear_bones

CRUSHED = 0.014 / PALM_LENGTH  # the least space between two knuckles, as a share of the palm's length
_KNUCKLES = np.array([[side.finger(name) for name in FINGERS] for side in SIDES])
_ROOTS = np.array([[side.root] for side in SIDES])


def crushed_palms(joints: np.ndarray) -> np.ndarray:
    """(2, frames): whether the right and the left hand's knuckles are too close, or out of order."""
    columns = to_columns(joints)
    palms = columns[:, _KNUCKLES[:, 1:]] - columns[:, _ROOTS]
    across = unit(palms[:, :, -1:] - palms[:, :, :1])
    return dot(np.diff(palms, axis=2), across).min(axis=1) < CRUSHED * norm(palms).mean(axis=1) - 1e-6


def restore_palms(joints: np.ndarray, crushed: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """The crushed palms take the shape of the model hand's. Their fingers point as they did."""
    shares = np.zeros((len(joints), JOINTS, 1))
    for knuckles, frames in zip(_KNUCKLES, crushed, strict=True):
        shares[:, knuckles] = kernel[frames].max(axis=0, initial=0)[:, None, None]
    return blend_bones(joints, clear_bones(joints), shares)
