"""Files of the pose-format package, with MediaPipe Holistic or OpenPose points."""

from pathlib import Path

import numpy as np
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import VERSION, PoseHeader, PoseHeaderComponent, PoseHeaderDimensions

from signstudio.core.body.skeleton import HAND_PARENTS, LEFT, NOSE, RIGHT, SIDES
from signstudio.core.clip.clip import Clip

PICTURE = 512  # pixels across and down, in the files that we write
PIXELS_PER_METRE = 380
FILLED = 0.25  # the confidence given to joints that were not observed

_ARMS = [f"{side}_{joint}" for side in ("RIGHT", "LEFT") for joint in ("SHOULDER", "ELBOW", "WRIST")]
_HAND = ["WRIST", *(f"THUMB_{joint}" for joint in ("CMC", "MCP", "IP", "TIP"))] + [
    f"{finger}_{joint}"
    for finger in ("INDEX_FINGER", "MIDDLE_FINGER", "RING_FINGER", "PINKY")
    for joint in ("MCP", "PIP", "DIP", "TIP")
]


def write(path: Path, clip: Clip) -> None:
    """Holistic's names and conventions, for the points that we have."""
    points = clip.joints * np.array([1, -1, -1]) * PIXELS_PER_METRE + [PICTURE / 2, 0.4 * PICTURE, 0]
    for side in SIDES:
        points[:, side.hand, 2] -= points[:, [side.root], 2]
    points[..., 2] /= PICTURE
    hand_limbs = [(parent, joint) for joint, parent in enumerate(HAND_PARENTS)][1:]
    body_limbs = [(1, 4), (1, 2), (2, 3), (4, 5), (5, 6), (0, 1), (0, 4)]
    components = [
        PoseHeaderComponent("POSE_LANDMARKS", ["NOSE", *_ARMS], body_limbs, [(90, 100, 130)], "XYZC"),
        PoseHeaderComponent("LEFT_HAND_LANDMARKS", _HAND, hand_limbs, [(40, 140, 230)], "XYZC"),
        PoseHeaderComponent("RIGHT_HAND_LANDMARKS", _HAND, hand_limbs, [(230, 130, 30)], "XYZC"),
    ]
    order = np.r_[NOSE, 2:8, LEFT.hand, RIGHT.hand]
    body = NumPyPoseBody(clip.fps, points[:, None, order], np.where(clip.observed, 1, FILLED)[:, None, order])
    with path.open("wb") as file:
        Pose(PoseHeader(VERSION, PoseHeaderDimensions(PICTURE, PICTURE, PICTURE), components), body).write(file)
