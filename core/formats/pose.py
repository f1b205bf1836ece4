"""Files of the pose-format package, with MediaPipe Holistic or OpenPose points."""

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import VERSION, PoseHeader, PoseHeaderComponent, PoseHeaderDimensions
from pose_format.utils.reader import BufferReader

from signstudio.core.body.skeleton import HAND_PARENTS, LEFT, NOSE, RIGHT, SIDES
from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.openpose import from_openpose
from signstudio.core.formats.tracking.landmarks import Landmarks, clean
from signstudio.core.support.errors import InputError

PICTURE = 512  # pixels across and down, in the files that we write
PIXELS_PER_METRE = 380
FILLED = 0.25  # the confidence given to joints that were not observed

_ARMS = [f"{side}_{joint}" for side in ("RIGHT", "LEFT") for joint in ("SHOULDER", "ELBOW", "WRIST")]
_HAND = ["WRIST", *(f"THUMB_{joint}" for joint in ("CMC", "MCP", "IP", "TIP"))] + [
    f"{finger}_{joint}"
    for finger in ("INDEX_FINGER", "MIDDLE_FINGER", "RING_FINGER", "PINKY")
    for joint in ("MCP", "PIP", "DIP", "TIP")
]
_HOLISTIC = ("POSE_LANDMARKS", ["NOSE", "NOSE", *_ARMS], "LEFT_HAND_LANDMARKS", "RIGHT_HAND_LANDMARKS")
_OPENPOSE_ARMS = [f"{side}{joint}" for side in "RL" for joint in ("Shoulder", "Elbow", "Wrist")]
_OPENPOSE = (
    "pose_keypoints_2d",
    ["Nose", "Neck", *_OPENPOSE_ARMS],
    "hand_left_keypoints_2d",
    "hand_right_keypoints_2d",
)


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    pose = _checked(path.read_bytes())
    columns, start = {}, 0
    for component in pose.header.components:
        columns[component.name] = {name: start + place for place, name in enumerate(component.points)}
        start += len(component.points)
    layout = next((layout for layout in (_HOLISTIC, _OPENPOSE) if layout[0] in columns), None)
    if layout is None:
        raise InputError(f"it has no body, only {', '.join(columns)[:200]}; a signer's shoulders and arms are needed")
    body, names, *hands = layout
    chosen = [columns[body].get(name, -1) for name in names]
    for hand in hands:
        chosen += columns[hand].values() if len(columns.get(hand, ())) == 21 else [-1] * 21

    person = int(pose.body.confidence.sum(axis=(0, 2)).argmax())
    data, confidence = np.asarray(pose.body.data)[:, person], np.asarray(pose.body.confidence)[:, person]
    points, sure = data[:, chosen].astype(float), confidence[:, chosen] * (np.array(chosen) >= 0)
    fps = hints.fps or float(pose.body.fps)
    if layout is _OPENPOSE:
        yield from_openpose(points[..., :2], sure, fps, hints, ["Read as OpenPose's body and hands."])
        return

    notes = [f"Read as MediaPipe Holistic, with {start} points."]
    if chosen[NOSE] < 0 and (face := list(columns.get("FACE_LANDMARKS", {}).values())):
        points[:, NOSE], sure[:, NOSE] = data[:, face].mean(axis=1), confidence[:, face].min(axis=1)
        notes.append("It has no nose, so the middle of the face stands in.")
    points = np.pad(points, ((0, 0), (0, 0), (0, 3 - points.shape[-1])))
    points[~(sure > 0)] = np.nan
    # MediaPipe puts a hand's z at 0 at its root, in image widths. Normalising a file moves it and loses the width.
    roots = points[:, [side.root for side in SIDES], 2]
    depth = np.nan_to_num([points[:, side.hand, 2] - points[:, [side.root], 2] for side in SIDES])
    as_tracked = bool(np.nanmax(np.abs(roots), initial=0) < 0.01 and np.abs(depth).max() < 1)
    units = (1.0, 1.0, float(pose.header.dimensions.width or 1))
    landmarks = Landmarks(points * units, fps, "pose", bool(depth.any()), tuple(notes), units, as_tracked)
    yield clean(landmarks, hints.relaxed)


def _checked(content: bytes) -> Pose:
    """pose-format reads a cut-off file as fewer frames of nonsense, so its size is compared with its header first."""
    version = round(struct.unpack_from("<f", content)[0], 3)
    if version not in (0, 0.1, 0.2):
        raise InputError("not a .pose file of version 0.0, 0.1 or 0.2")
    reader = BufferReader(content)
    header = PoseHeader.read(reader)
    if not header.components:
        raise InputError("not a .pose file: its header lists no points")
    if version:
        counts = struct.Struct("<HHH" if version == 0.1 else "<fIH")
        _, frames, people = counts.unpack_from(content, reader.read_offset)
        frame_bytes = people * header.total_points() * (header.num_dims() + 1) * 4
        found, spare = divmod(len(content) - reader.read_offset - counts.size, frame_bytes or 1)
        if spare or (found % 65536 if version == 0.1 else found) != frames:  # version 0.1 counts in 16 bits
            raise InputError(f"its header promises {frames:,} frames but it holds {found:,}; it is cut off or damaged")
        check_frames(found)
    return Pose.read(content)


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
