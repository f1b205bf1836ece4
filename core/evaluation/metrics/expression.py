"""Errors of the face and the head, where the reference's were observed. A clip that lacks one holds it neutral."""

import numpy as np

from signstudio.core.body.face import NEUTRAL_FACE
from signstudio.core.body.head import FACING_FORWARD, unit_turns
from signstudio.core.clip.clip import Clip
from signstudio.core.support.timing import resample


def face_errors(clip: Clip, reference: Clip) -> np.ndarray:
    """For each observed frame, the mean difference of the weights, once stretched to the reference's length."""
    if reference.face is None:
        return np.empty(0)
    face = NEUTRAL_FACE if clip.face is None else resample(clip.face, len(reference))
    return np.abs(face - reference.face).mean(axis=1)[reference.face_observed]


def head_errors(clip: Clip, reference: Clip) -> np.ndarray:
    """Likewise, the degrees of the turn that leads from one head to the other."""
    if reference.head is None:
        return np.empty(0)
    head = FACING_FORWARD if clip.head is None else resample(clip.head, len(reference))
    cosines = np.abs((unit_turns(head.astype(float)) * unit_turns(reference.head.astype(float))).sum(axis=1))
    return np.degrees(2 * np.arccos(cosines.clip(0, 1)))[reference.head_observed]
