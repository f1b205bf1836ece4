"""The head and the face as features, which follow the body's. Zero is a neutral face that looks ahead."""

from dataclasses import replace

import numpy as np

from signstudio.core.body.face import FACE_NAMES
from signstudio.core.body.head import unit_turns
from signstudio.core.clip.clip import Clip

HEAD = 3  # a quaternion's x, y and z over its w
EXPRESSION = HEAD + len(FACE_NAMES)
HEAD_SPREAD, FACE_SPREAD = 0.08, 0.2  # what counts as 1
TRACK_OF_FEATURE = np.repeat([0, 1], [HEAD, len(FACE_NAMES)])  # the head, then the face
NEARLY_BACKWARDS = 0.1  # of w


def expression_of(clip: Clip) -> np.ndarray:
    """(frames, EXPRESSION), neutral for a track that the clip lacks."""
    features = np.zeros((len(clip), EXPRESSION), np.float32)
    if clip.head is not None:
        features[:, :HEAD] = clip.head[:, :HEAD] / np.maximum(clip.head[:, HEAD:], NEARLY_BACKWARDS) / HEAD_SPREAD
    if clip.face is not None:
        features[:, HEAD:] = clip.face / FACE_SPREAD
    return features


def tracks_seen(clip: Clip) -> np.ndarray:
    """(frames, 2): whether the head and the face were observed."""
    masks = (clip.head_observed & (clip.head is not None), clip.face_observed & (clip.face is not None))
    return np.stack([np.broadcast_to(mask, len(clip)) for mask in masks], axis=1)


def with_expression(clip: Clip, features: np.ndarray, known: np.ndarray) -> Clip:
    """The clip with the tracks that are `known`, which is (frames, 2), in any frame."""
    head_known, face_known = known.T
    if head_known.any():
        turns = np.column_stack([features[:, :HEAD] * HEAD_SPREAD, np.ones(len(clip))])
        clip = replace(clip, head=unit_turns(turns), head_observed=head_known)
    if face_known.any():
        clip = replace(clip, face=(features[:, HEAD:] * FACE_SPREAD).clip(0, 1), face_observed=face_known)
    return clip
