"""Errors of the face and the head, where the reference's were observed. A clip that lacks one holds it neutral."""

import numpy as np

from signstudio.core.body.face import NEUTRAL_FACE
from signstudio.core.body.head import FACING_FORWARD, unit_turns
from signstudio.core.clip.clip import Clip
from signstudio.core.support.timing import sample


def face_errors(clip: Clip, reference: Clip) -> np.ndarray:
    """For each observed frame of the reference's signing, the mean difference of the weights."""
    if reference.face is None:
        return np.empty(0)
    face = NEUTRAL_FACE if clip.face is None else sample(clip.face, _matching_frames(clip, reference))
    return np.abs(face - reference.face).mean(axis=1)[reference.face_observed & _signing(reference)]


def head_errors(clip: Clip, reference: Clip) -> np.ndarray:
    """Likewise, the degrees of the turn that leads from one head to the other."""
    if reference.head is None:
        return np.empty(0)
    head = FACING_FORWARD if clip.head is None else sample(clip.head, _matching_frames(clip, reference))
    cosines = np.abs((unit_turns(head.astype(float)) * unit_turns(reference.head.astype(float))).sum(axis=1))
    return np.degrees(2 * np.arccos(cosines.clip(0, 1)))[reference.head_observed & _signing(reference)]


def _signing(reference: Clip) -> np.ndarray:
    """Its frames from the first sign to the last, or all of them if it has no timings."""
    frames = np.arange(len(reference))
    start, end = (reference.spans[0].start, reference.spans[-1].end) if reference.spans else (0, len(reference))
    return (start <= frames) & (frames < end)


def _matching_frames(clip: Clip, reference: Clip) -> np.ndarray:
    """The clip's frame for each of the reference's: sign to sign if both time the same signs, else end to end."""
    timed = bool(reference.spans) and len(clip.spans) == len(reference.spans)
    own, theirs = (
        [edge for span in each.spans for edge in (span.start, span.end - 1)] if timed else [0, len(each) - 1]
        for each in (clip, reference)
    )
    return np.interp(np.arange(len(reference)), np.maximum.accumulate(theirs), own)
