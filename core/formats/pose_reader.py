"""Reads the files of the pose-format package, whichever tracker made them."""

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pose_format import Pose
from pose_format.pose_header import PoseHeader
from pose_format.utils.reader import BufferReader

from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.catalogue import BODY, HAND_POINTS, LEFT_HAND, MEDIAPIPE_NAMES, RIGHT_HAND
from signstudio.core.formats.layouts.columns import fits
from signstudio.core.formats.layouts.names import body_point, meaning
from signstudio.core.formats.layouts.people import check_people
from signstudio.core.formats.layouts.recording import WHOLE, Parts, Recording
from signstudio.core.formats.layouts.to_clip import to_clip
from signstudio.core.support.errors import InputError


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    yield to_clip(_recording(_checked(path.read_bytes())), hints)


def _recording(pose: Pose) -> Recording:
    data, confidence = np.asarray(pose.body.data), np.asarray(pose.body.confidence)[..., None]
    check_people(data.shape[1])
    is_flat = data.shape[-1] == 2
    points = np.concatenate([data, confidence], axis=-1) if is_flat else np.where(confidence > 0, data[..., :3], np.nan)
    people = [_parts(pose.header, points[:, person]) for person in range(points.shape[1])]
    if not people:
        raise InputError("it shows nobody")
    width = pose.header.dimensions.width
    return Recording(
        people,
        format="pose",
        fps=float(pose.body.fps),
        pixels_across=float(width) if width > 1 else None,
        named_body=BODY in people[0],
        has_confidence=is_flat,
        notes=(f"Its points are {', '.join(each.name for each in pose.header.components)[:200]}.",),
    )


def _parts(header: PoseHeader, points: np.ndarray) -> Parts:
    if len(header.components) == 1 and fits(points):
        return {WHOLE: points}
    parts: Parts = {}
    edges = np.cumsum([len(component.points) for component in header.components])
    for component, own in zip(header.components, np.split(points, edges[:-1], axis=1), strict=True):
        what = meaning((component.name,))
        is_broken_hand = what.part in (LEFT_HAND, RIGHT_HAND) and own.shape[1] != HAND_POINTS
        if not (what.second_choice or is_broken_hand or what.part == WHOLE):
            parts.setdefault(what.part, _in_mediapipe_order(component.points, own) if what.part == BODY else own)
    if not parts:
        raise InputError(f"it has no body, only {', '.join(each.name for each in header.components)[:200]}")
    return parts


def _in_mediapipe_order(names: list[str], points: np.ndarray) -> np.ndarray:
    body = np.full((len(points), len(MEDIAPIPE_NAMES), points.shape[2]), np.nan)
    for column, name in reversed(list(enumerate(names))):
        if (place := body_point(name)) is not None:
            body[:, place] = points[:, column]
    return body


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
