"""The last resort for a tangle that nothing else undoes: the hand opens, or the arm draws away from the body."""

import numpy as np

from signstudio.core.body.hand import hand_joints, handshape, palm_rotation
from signstudio.core.body.proximity import Contacts
from signstudio.core.body.shape import torso_axes
from signstudio.core.body.skeleton import ANCESTRY, HAND_PARENTS, JOINTS, NECK, PARENTS, SIDES
from signstudio.core.body.vectors import TINY
from signstudio.core.refiner.contact.moves import WRIST_OF_PART

_OPEN = handshape(thumb_spread=45, index_spread=15, ring_spread=-12, little_spread=-28)
_OPEN_BONES = {side: (hand := hand_joints(_OPEN, side))[1:] - hand[HAND_PARENTS[1:]] for side in SIDES}
_CLEAR_ARM = np.array([[0.45, -0.85, 0.25], [0.3, 0.2, 0.9]])  # directions of the left upper arm and forearm


def retreat(joints: np.ndarray, tangled: Contacts, kernel: np.ndarray, share: float) -> np.ndarray:
    """Turn the bones of each tangled hand or arm by this `share` of the way to a pose that overlaps nothing."""
    shares, wrists = np.zeros((len(joints), JOINTS, 1)), WRIST_OF_PART[tangled.parts]
    for number, side in enumerate(SIDES):
        own_parts = (wrists == number).sum(axis=0)
        for limb, involved in (([side.elbow, side.wrist], own_parts == 1), (side.hand, own_parts == 2)):
            shares[:, limb] = share * kernel[tangled.frames[involved]].max(axis=0, initial=0)[:, None, None]
    return blend_bones(joints, clear_bones(joints), shares)


def clear_bones(joints: np.ndarray) -> np.ndarray:
    """(frames, 50, 3) bones of arms held away from the body, with open hands that face as these do."""
    bones = joints - joints[:, PARENTS]
    for side in SIDES:
        bones[:, [side.elbow, side.wrist]] = _CLEAR_ARM * [side.sign, 1, 1] @ torso_axes(joints)
        bones[:, side.hand][:, 1:] = _OPEN_BONES[side] @ palm_rotation(joints[:, side.hand], side).swapaxes(1, 2)
    return bones


def blend_bones(joints: np.ndarray, others: np.ndarray, shares: np.ndarray | float) -> np.ndarray:
    """Turn each bone by its share of the way towards the same bone in `others`. It keeps its length."""
    bones = joints - joints[:, PARENTS]
    lengths = np.linalg.norm(bones, axis=-1, keepdims=True)
    bones = lengths * _unit((1 - shares) * _unit(bones) + shares * _unit(others))
    return joints[:, [NECK]] + ANCESTRY @ bones.astype(joints.dtype)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + TINY**2)
