"""What training needs to know of a set of recordings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d

from signstudio.core.body.skeleton import MIRRORED, PARENTS, SIDES, bone_lengths
from signstudio.core.clip.clip import Clip, Source

NEARLY_SEEN = 0.4  # weight of a filled joint within two frames of where it was seen
UNSEEN = 0.02  # of any other; not zero, so that a hand that no take shows still stays a hand
ESTIMATED_DEPTH = 0.3  # of z in hands that were tracked in 2-D


def typical_lengths(clips: Sequence[Clip]) -> np.ndarray:
    """Median bone lengths over all that was observed, the same on both sides."""
    lengths = np.concatenate([bone_lengths(clip.joints) for clip in clips])
    seen = np.concatenate([clip.observed & clip.observed[:, PARENTS] for clip in clips])
    lengths, seen = (np.concatenate([values, values[:, MIRRORED]]) for values in (lengths, seen))
    return np.array(
        [np.median(bone[mask] if mask.any() else bone) for bone, mask in zip(lengths.T, seen.T, strict=True)]
    )


def typical_source(clips: Sequence[Clip]) -> Source:
    """The median way back to the recordings' coordinates."""
    matrix = np.median([clip.source.matrix for clip in clips], axis=0)
    return replace(clips[0].source, matrix=tuple(map(tuple, matrix.tolist())), has_depth=True, assumptions=())


def loss_weights(clip: Clip) -> np.ndarray:
    """(frames, 50, 3): how far each coordinate can be trusted as a target."""
    near = maximum_filter1d(clip.observed.astype(np.uint8), 5, axis=0) > 0
    by_joint = np.select([clip.observed, near], [1, NEARLY_SEEN], UNSEEN).astype(np.float32)
    weights = by_joint[..., None].repeat(3, axis=-1)
    if not clip.source.has_depth:
        for side in SIDES:
            weights[:, side.hand, 2] *= ESTIMATED_DEPTH
    return weights
