"""The last resort for a tangle that nothing else undoes: the hand opens, or the arm draws away from the body."""

import numpy as np

from signstudio.core.body.directions import length, normalised
from signstudio.core.body.hand import hand_joints, handshape, palm_rotation
from signstudio.core.body.proximity import Contacts
from signstudio.core.body.shape import torso_axes
from signstudio.core.body.skeleton import ANCESTRY, HAND_PARENTS, JOINTS, NECK, PARENTS, SIDES, Side
from signstudio.core.refiner.contact.moves import WRIST_OF_PART
from signstudio.core.refiner.contact.solver import faded

_OPEN = handshape(thumb_spread=45, index_spread=15, ring_spread=-12, little_spread=-28)
_OPEN_BONES = {side: (hand := hand_joints(_OPEN, side)) - hand[HAND_PARENTS] for side in SIDES}
_CLEAR_ARM = np.array([[0.45, -0.85, 0.25], [0.3, 0.2, 0.9]])  # directions of the left upper arm and forearm


def retreat(joints: np.ndarray, tangled: Contacts, kernel: np.ndarray, share: float) -> np.ndarray:
    """Turn the bones of each tangled hand or arm by this `share` of the way to a pose that overlaps nothing."""
    clear, shares = np.zeros_like(joints), np.zeros((len(joints), JOINTS, 1), joints.dtype)
    for number, side in enumerate(SIDES):
        arm = [side.elbow, side.wrist]
        clear[:, arm] = _CLEAR_ARM * [side.sign, 1, 1] @ torso_axes(joints)
        clear[:, side.hand] = open_hand_bones(joints, side)
        own_parts = (WRIST_OF_PART[tangled.parts] == number).sum(axis=0)  # of the two in each contact
        for bones, involved in ((arm, own_parts == 1), (np.r_[side.hand][1:], own_parts == 2)):
            shares[:, bones] = share * faded(tangled.frames[involved], kernel)[:, None, None]
    return blend_bones(joints, clear, shares)


def open_hand_bones(joints: np.ndarray, side: Side) -> np.ndarray:
    """(frames, 21, 3) bones of an open hand that faces as this side's does. That to its root is zero."""
    return _OPEN_BONES[side] @ palm_rotation(joints[:, side.hand], side).swapaxes(1, 2)


def blend_bones(joints: np.ndarray, others: np.ndarray, shares: np.ndarray | float) -> np.ndarray:
    """Turn each bone by its share of the way towards the same bone in `others`. It keeps its length."""
    turned = turned_towards(joints - joints[:, PARENTS], others, shares)
    return joints[:, [NECK]] + ANCESTRY @ turned.astype(joints.dtype)


def turned_towards(bones: np.ndarray, others: np.ndarray, shares: np.ndarray | float) -> np.ndarray:
    return length(bones) * normalised((1 - shares) * normalised(bones) + shares * normalised(others))
