"""Reshapes fingers through the hand model. Joints are (frames, 50, 3), and `weights` ease each change in and out."""

from collections.abc import Sequence

import numpy as np

from signstudio.core.body.hand import (
    HAND_LENGTH,
    HIGHEST,
    LOWEST,
    by_digit,
    from_digits,
    hand_jacobian,
    hand_joints,
    hand_pose,
    handshape,
)
from signstudio.core.body.skeleton import FINGERS, Side
from signstudio.core.sentences.corrections.kinds import Finger

CLOSED_FINGER = {"mcp": 85, "pip": 105, "dip": 65}  # degrees at a curl of 1
CLOSED_THUMB = {"mcp": 60, "ip": 70}
BENDING_STEPS = 6
DAMPING = 0.02  # metres; keeps a step small where a finger cannot move that way


def shaped(
    joints: np.ndarray, side: Side, angles: np.ndarray, weights: np.ndarray, fingers: Sequence[str] = FINGERS
) -> np.ndarray:
    """Give `fingers` their share of (21,) or (frames, 21) `angles`. An angle that is NaN stays as it is."""
    pose = hand_pose(joints[:, side.hand], side)
    eased = pose.angles + weights[:, None] * np.nan_to_num(angles - pose.angles)
    before, after = (hand_joints(each, side, pose.rotation, pose.length) for each in (pose.angles, eased))
    misfit = joints[:, side.hand] - joints[:, [side.root]] - before  # what the model does not explain
    hand = joints[:, [side.root]] + after + (1 - weights[:, None, None]) * misfit
    changed = [side.finger(finger, joint) for finger in fingers for joint in range(4)]
    moved = joints.copy()
    moved[:, changed] = hand[:, np.subtract(changed, side.root)]
    return moved


def finger_angles(correction: Finger) -> np.ndarray:
    """(21,) angles, NaN but for those that the correction sets."""
    finger, degrees = correction.finger, {}
    if correction.curl is not None:
        closed = CLOSED_THUMB if finger == "thumb" else CLOSED_FINGER
        degrees = {f"{finger}_{joint}": correction.curl * angle for joint, angle in closed.items()}
    if correction.spread is not None:
        degrees[f"{finger}_spread"] = correction.spread
    return handshape(np.full(len(LOWEST), np.nan), **degrees).clip(LOWEST, HIGHEST)


def bent_towards(joints: np.ndarray, side: Side, finger: str, by: np.ndarray) -> np.ndarray:
    """Bend one finger so that its tip moves as nearly by (frames, 3) as its joints allow."""
    pose, digit = hand_pose(joints[:, side.hand], side), FINGERS.index(finger)
    tip = side.finger(finger, 3) - side.root
    in_hand = np.einsum("fc,fca->fa", by, pose.rotation) * [-side.sign, 1, 1] * HAND_LENGTH / pose.length[:, None]
    goal = hand_joints(pose.angles)[:, tip] + in_hand
    angles, low, high = pose.angles, by_digit(LOWEST)[digit], by_digit(HIGHEST)[digit]
    for _ in range(BENDING_STEPS):  # damped least squares
        points, jacobian = hand_jacobian(angles)
        levers = jacobian[:, digit, :, -1] * (high > low)[:, None]  # (frames, hinges, 3)
        stiffness = levers.swapaxes(1, 2) @ levers + DAMPING**2 * np.eye(3)
        step = levers @ np.linalg.solve(stiffness, (goal - points[:, tip])[..., None])
        hinges = by_digit(angles)
        hinges[:, digit] = (hinges[:, digit] + step[..., 0].clip(-0.3, 0.3)).clip(low, high)
        angles = from_digits(hinges)

    before, after = (hand_joints(each, side, pose.rotation, pose.length) for each in (pose.angles, angles))
    moved = joints.copy()
    moved[:, side.hand] += after - before
    return moved
