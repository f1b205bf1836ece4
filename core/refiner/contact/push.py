"""Pushes overlapping parts out of each other, each by its shortest way."""

import numpy as np

from signstudio.core.body.proximity import Contacts
from signstudio.core.body.shape import PARTS
from signstudio.core.body.vectors import dot, unit
from signstudio.core.refiner.contact.moves import FIXED, TOO_DEEP, WRIST_OF_PART, Arms
from signstudio.core.refiner.contact.solver import smallest_move

PRESSED = 0.001  # metres of overlap that a parted pair is left with, so that it still touches
ROOM = 0.003  # metres of overlap that a push may bring another pair to

# Of the capsules of two fingers, or of a palm and the head, only the deepest pair is pushed on.
_, _PIECE_OF_PART = np.unique([part.label for part in PARTS], return_inverse=True)


def pushing_move(arms: Arms, found: Contacts, kernel: np.ndarray, together: bool) -> np.ndarray:
    """A (3, MOVERS, frames) move. With `together`, hands that touch each other leave the trunk as one."""
    first, second = _PIECE_OF_PART[found.parts]
    found = _leaning_forward(found.deepest_by(first * len(PARTS) + second))
    needs = np.where(found.depth > TOO_DEEP, found.depth - PRESSED, np.minimum(found.depth - ROOM, 0))

    wrists = WRIST_OF_PART[found.parts]
    touching = np.bincount(found.frames, (wrists[0] != wrists[1]) & (wrists[1] != FIXED), len(kernel)) > 0
    shares = kernel[touching].max(axis=0, initial=0) * together
    return smallest_move(arms.effects(found, shares), found.frames, needs, kernel)


def _leaning_forward(found: Contacts) -> Contacts:
    """The deeper an arm is in the trunk, the more it leaves by the front, which is where signs are made."""
    sunk = np.maximum(found.depth, 0) * (WRIST_OF_PART[found.parts[1]] == FIXED)
    if not sunk.any():
        return found
    way = found.normal * found.apart
    way[2] += sunk
    way = unit(way, found.normal)
    # Taken as two spheres, the pair is clear when it has gone this far that way.
    ahead, radii = dot(way, found.normal) * found.apart, found.apart + sunk
    through = np.sqrt(np.maximum(radii**2 - found.apart**2 + ahead**2, 0)) - ahead
    return found._replace(normal=way, depth=np.where(sunk > 0, through, found.depth))
