"""The one skeleton: 50 joints in metres, +x to the signer's left, +y up, +z forward, the neck at the origin."""

from typing import NamedTuple

import numpy as np

SHOULDER_WIDTH = 0.35  # given to sources that have no scale
JOINTS = 50
COORDINATES = 3 * JOINTS
NOSE, NECK = 0, 1
FINGERS = ("thumb", "index", "middle", "ring", "little")


class Side(NamedTuple):
    """The joints of one arm."""

    name: str
    sign: int  # of x
    shoulder: int
    elbow: int
    wrist: int
    root: int  # the hand's own estimate of the wrist

    @property
    def hand(self) -> slice:
        return slice(self.root, self.root + 21)

    def finger(self, name: str, joint: int = 0) -> int:
        """Joint 0 is the knuckle and 3 the tip."""
        return self.root + 1 + 4 * FINGERS.index(name) + joint


RIGHT = Side("right", -1, 2, 3, 4, 29)
LEFT = Side("left", 1, 5, 6, 7, 8)
SIDES = (RIGHT, LEFT)

SHOULDERS = [side.shoulder for side in SIDES]
ELBOWS = [side.elbow for side in SIDES]
WRISTS = [side.wrist for side in SIDES]
ROOTS = [side.root for side in SIDES]
KNUCKLES = [side.finger(name) for side in SIDES for name in FINGERS]
FINGERTIPS = [knuckle + 3 for knuckle in KNUCKLES]

_FINGER_JOINTS = dict.fromkeys(FINGERS, ("mcp", "pip", "dip", "tip")) | {"thumb": ("cmc", "mcp", "ip", "tip")}
_HAND_NAMES = ["hand", *(f"{finger}_{joint}" for finger in FINGERS for joint in _FINGER_JOINTS[finger])]
HAND_PARENTS = [0, *(0 if joint % 4 == 1 else joint - 1 for joint in range(1, 21))]

JOINT_NAMES = (
    "nose",
    "neck",
    *(f"{side.name}_{joint}" for side in SIDES for joint in ("shoulder", "elbow", "wrist")),
    *(f"{side.name}_{joint}" for side in (LEFT, RIGHT) for joint in _HAND_NAMES),
)
# A bone is numbered by the joint it ends in. The neck is its own parent, so bone 1 has no length.
PARENTS = [NECK, NECK, NECK, 2, 3, NECK, 5, 6]
for _side in (LEFT, RIGHT):
    PARENTS += [_side.wrist, *(_side.root + parent for parent in HAND_PARENTS[1:])]
MIRRORED = [0, 1, 5, 6, 7, 2, 3, 4, *range(29, JOINTS), *range(8, 29)]


def _ancestry() -> np.ndarray:
    ancestry = np.zeros((JOINTS, JOINTS), np.float32)
    for joint, parent in enumerate(PARENTS):
        if joint != NECK:
            ancestry[joint] = ancestry[parent] + np.eye(JOINTS)[joint]
    return ancestry


# 1 where the column's bone lies on the way from the neck to the row's joint, so `ANCESTRY @ bones` gives the joints.
ANCESTRY = _ancestry()


def _relaxed_hand() -> np.ndarray:
    """A right hand that points along +z, thumb up, with gently curled fingers."""
    hand = [np.zeros(3), *np.array([[8, 22, 25], [16, 40, 55], [22, 48, 82], [28, 50, 105]]) / 1000]
    for across, along, size in (
        (0.024, 0.090, 0.95),
        (0.004, 0.092, 1.0),
        (-0.015, 0.087, 0.94),
        (-0.032, 0.078, 0.76),
    ):
        hand.append(np.array([0.0, across, along]))
        for length, curl in zip((0.042, 0.026, 0.021), np.radians([15, 40, 55]), strict=True):
            hand.append(hand[-1] + size * length * np.array([np.sin(curl), 0.0, np.cos(curl)]))
    return np.array(hand)


RELAXED_HAND = _relaxed_hand()


def _rest_pose() -> np.ndarray:
    pose = np.zeros((JOINTS, 3), np.float32)
    pose[NOSE] = 0.0, 0.2, 0.125
    hanging = RELAXED_HAND[:, [0, 2, 1]] * [1, -1, 1]
    for side in SIDES:
        arm = np.array([[SHOULDER_WIDTH / 2, 0.0, 0.0], [0.22, -0.3, 0.0], [0.23, -0.58, 0.07]]) * [side.sign, 1, 1]
        pose[[side.shoulder, side.elbow, side.wrist]] = arm
        pose[side.hand] = arm[2] + hanging * [-side.sign, 1, 1]
    return pose


REST_POSE = _rest_pose()


def bone_lengths(joints: np.ndarray) -> np.ndarray:
    """(..., 50, 3) -> (..., 50)."""
    squares = np.square(joints - joints.take(PARENTS, axis=-2))
    return np.sqrt(squares[..., 0] + squares[..., 1] + squares[..., 2])


def mirror(joints: np.ndarray) -> np.ndarray:
    """The same movement made with the other hand."""
    return joints[..., MIRRORED, :] * np.array([-1, 1, 1], joints.dtype)
