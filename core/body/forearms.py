"""Hands seen from their forearms. A hand changes less that way, so it is the better frame to interpolate in."""

import numpy as np

from signstudio.core.body.hand import RELAXED, hand_joints
from signstudio.core.body.skeleton import Side
from signstudio.core.body.vectors import Array, angle_between, constant, rotate, turning_axis, unit


def to_forearm(hand: Array, forearm: Array, back: bool = False) -> Array:
    """Turn (3, joints, frames) hands by the swing that points their (3, frames) forearm forward, or `back` again."""
    forward = constant([[0.0], [0.0], [1.0]], forearm)
    pointing = unit(forearm, forward)
    angle = angle_between(pointing, forward)
    return rotate(hand, turning_axis(pointing, forward)[:, None], -angle if back else angle)


def forearm_axes(forearm: np.ndarray) -> np.ndarray:
    """The (frames, 3, 3) rotation of a hand that carries straight on from its (frames, 3) forearm, with no twist."""
    axes = np.broadcast_to(np.eye(3)[..., None], (3, 3, len(forearm)))
    return to_forearm(axes, forearm.T, back=True).transpose(2, 0, 1)


def relaxed_hand(forearm: np.ndarray, side: Side) -> np.ndarray:
    """(frames, 21, 3) wrist-relative joints of a relaxed hand at the end of a (frames, 3) forearm."""
    return hand_joints(RELAXED, side, forearm_axes(forearm))
