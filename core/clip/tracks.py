"""The tracks of a clip: the arrays that have a row for each frame. Every edit treats all of them alike."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from signstudio.core.body import skeleton
from signstudio.core.body.face import NEUTRAL_FACE, mirror_face
from signstudio.core.body.head import FACING_FORWARD, mirror_head, unit_turns

Change = Callable[[np.ndarray], np.ndarray]


def _unchanged(values: np.ndarray) -> np.ndarray:
    return values


class Track(NamedTuple):
    name: str  # of the clip's attribute
    mask: str  # of the attribute that says which of its values were observed
    content: str  # what its values must be
    neutral: np.ndarray  # one frame, which stands in where a clip lacks the track
    mirror: Change
    mirror_mask: Change = _unchanged
    mend: Change = _unchanged  # makes values valid again after they were mixed


TRACKS = (
    Track("joints", "observed", "metres", skeleton.REST_POSE, skeleton.mirror, lambda seen: seen[:, skeleton.MIRRORED]),
    Track("head", "head_observed", "unit quaternions", FACING_FORWARD, mirror_head, mend=unit_turns),
    Track("face", "face_observed", "weights from 0 to 1", NEUTRAL_FACE, mirror_face, mend=lambda face: face.clip(0, 1)),
)
