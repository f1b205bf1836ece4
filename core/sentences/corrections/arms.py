"""Moves and turns a hand, with the arm following. Joints are (frames, 50, 3), and no bone changes its length."""

import numpy as np

from signstudio.core.body.directions import dot, length, normalised
from signstudio.core.body.shape import TORSO, Shape, body_shape
from signstudio.core.body.skeleton import LEFT, RIGHT, Side
from signstudio.core.body.vectors import TINY, angle_between, rotate, turning_axis

STRAIGHTEST, MOST_BENT = np.radians([170, 31])  # the elbow's angle
USUAL_ELBOW = np.array([0.45, 0.2])  # metres down and out that an elbow tends to go, for each metre its wrist moves
HANGING, RAISED = -0.5, -0.38  # metres above the neck between which a wrist is leaving its rest
ARM_RADIUS = 0.036  # metres
CLEARING_ROUNDS, CLEARING_PUSH = 3, 2.0  # an elbow is pushed out by this many times its arm's depth in the torso


def opposite(side: Side) -> Side:
    return LEFT if side == RIGHT else RIGHT


def reach(joints: np.ndarray, side: Side, wrist: np.ndarray, elbow: np.ndarray) -> np.ndarray:
    """Put the wrist and the elbow as near (frames, 3) places as the arm allows. The hand is not turned."""
    shoulder, old_elbow, old_wrist = (joints[:, joint] for joint in (side.shoulder, side.elbow, side.wrist))
    upper, fore = length(old_elbow - shoulder), length(old_wrist - old_elbow)
    old_distance = length(old_wrist - shoulder)
    nearest, farthest = (
        np.sqrt(upper**2 + fore**2 - 2 * upper * fore * np.cos(angle)) for angle in (MOST_BENT, STRAIGHTEST)
    )
    distance = length(wrist - shoulder).clip(np.minimum(nearest, old_distance), np.maximum(farthest, old_distance))
    axis = normalised(wrist - shoulder)

    # The elbow can lie anywhere on a circle about that axis.
    centre = (upper**2 - fore**2 + distance**2) / (2 * distance + TINY)
    radius = np.sqrt(np.maximum(upper**2 - centre**2, 0))
    outwards = elbow - shoulder
    outwards = outwards - axis * dot(outwards, axis)

    moved = joints.copy()
    moved[:, side.elbow] = shoulder + centre * axis + radius * normalised(outwards)
    moved[:, side.wrist] = shoulder + distance * axis
    moved[:, side.hand] += (moved[:, side.wrist] - old_wrist)[:, None]
    return moved


def shifted(joints: np.ndarray, side: Side, by: np.ndarray, carried: float = 0.0) -> np.ndarray:
    """Move a hand by (frames, 3). It takes the share `carried` of its forearm's turn."""
    shoulder, wrist = joints[:, side.shoulder], joints[:, side.wrist] + by
    old_axes, axes = _elbow_axes(joints[:, side.wrist] - shoulder, side), _elbow_axes(wrist - shoulder, side)
    swing = np.einsum("fac,fc->fa", old_axes, joints[:, side.elbow] - shoulder) + length(by) * USUAL_ELBOW

    def swung() -> np.ndarray:
        return reach(joints, side, wrist, shoulder + np.einsum("fa,fac->fc", swing, axes))

    shape, moved = body_shape(joints), swung()
    old_depth = depth_in_torso(joints, side, shape)
    for _ in range(CLEARING_ROUNDS):
        if not (deeper := np.maximum(depth_in_torso(moved, side, shape) - old_depth, 0)).any():
            break
        swing[:, 1] += CLEARING_PUSH * deeper
        moved = swung()
    if not carried:
        return moved
    before, after = (normalised(pose[:, side.wrist] - pose[:, side.elbow]).T for pose in (joints, moved))
    return turned(moved, side, (carried * angle_between(before, after) * turning_axis(before, after)).T)


def turned(joints: np.ndarray, side: Side, by: np.ndarray) -> np.ndarray:
    """Turn a hand about its wrist by (frames, 3) rotation vectors, in radians."""
    wrist = joints[:, [side.wrist]]
    hand = rotate((joints[:, side.hand] - wrist).T, normalised(by).T[:, None], length(by).T)
    moved = joints.copy()
    moved[:, side.hand] = wrist + hand.T
    return moved


def restfulness(joints: np.ndarray, side: Side) -> float:
    """1 for a hand that hangs throughout. The way that it faces means nothing, so it may turn with its forearm."""
    return float(np.interp(joints[:, side.wrist, 1].max(), (HANGING, RAISED), (1, 0)))


def depth_in_torso(joints: np.ndarray, side: Side, shape: Shape) -> np.ndarray:
    """(frames,) metres by which the elbow or the forearm is inside it."""
    elbow, wrist = joints[:, [side.elbow]], joints[:, [side.wrist]]
    forearm = elbow + np.linspace(0, 0.75, 4)[:, None] * (wrist - elbow)
    return np.maximum(ARM_RADIUS - shape.nearest(forearm, TORSO).distance.min(axis=1), 0)


def _elbow_axes(arm: np.ndarray, side: Side) -> np.ndarray:
    """(frames, 2, 3): down and outwards for an arm that points forward, carried along to where each `arm` points.

    They change smoothly wherever an arm can point, so an elbow that is placed by them never flips.
    """
    forward, usual = np.array([0.0, 0.0, 1.0]), np.array([[0.0, -1.0, 0.0], [side.sign, 0.0, 0.0]])
    halfway = normalised(normalised(arm) + forward)[:, None]
    return usual - 2 * halfway * dot(usual, halfway)
