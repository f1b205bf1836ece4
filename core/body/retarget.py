"""Moves signing onto another body."""

import numpy as np

from signstudio.core.body.exact import refine_exact
from signstudio.core.body.limits import load_limits
from signstudio.core.body.shape import body_shape
from signstudio.core.body.skeleton import ELBOWS, LEFT, NOSE, SHOULDERS, SIDES, WRISTS
from signstudio.core.body.touches import touching_shifts
from signstudio.core.body.vectors import TINY
from signstudio.core.support.parallel import small_products

CHUNK = 250  # frames at once; hands that are close make hundreds of pairs in each
_BODY = slice(LEFT.root)  # the joints before the hands


@small_products()
def retarget(joints: np.ndarray, own: np.ndarray, lengths: np.ndarray, head: np.ndarray | None = None) -> np.ndarray:
    """Give (frames, 50, 3) joints, whose bones are about `own` long, the bone `lengths` of another body.

    Place carries meaning, so the signing space is stretched with the body: across with the shoulders, above the neck
    with the head, and elsewhere with the arms. The arms then reach for it, and the hands keep their shapes. A hand
    that touched the head, the chest or the other arm touches the same place.
    """
    moved = _rebuilt(_stretched(joints, own, lengths), lengths, passes=2)
    for start in range(0, len(joints), CHUNK):
        chunk = slice(start, start + CHUNK)
        turn = None if head is None else head[chunk]
        shifts = touching_shifts(body_shape(joints[chunk], turn), body_shape(moved[chunk], turn))
        if shifts.any():
            moved[chunk] = _rebuilt(_shifted(moved[chunk], shifts), lengths, passes=16)  # a folded arm needs many
    return moved


def _stretched(joints: np.ndarray, own: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    across, above, reach = (
        (lengths[bones].sum() + TINY) / (own[bones].sum() + TINY) for bones in (SHOULDERS, [NOSE], ELBOWS + WRISTS)
    )
    body = joints[:, _BODY] * np.array([across, 1, reach], joints.dtype)
    body[..., 1] *= np.where(body[..., 1] > 0, above, reach)
    stretched = _shifted(joints, body[:, WRISTS] - joints[:, WRISTS])
    stretched[:, _BODY] = body
    return stretched


def _shifted(joints: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """With each wrist and its hand moved by (frames, 2, 3) shifts."""
    shifted = joints.copy()
    for number, side in enumerate(SIDES):
        shifted[:, np.r_[side.wrist, side.hand]] += shifts[:, [number]]
    return shifted


def _rebuilt(joints: np.ndarray, lengths: np.ndarray, passes: int) -> np.ndarray:
    return refine_exact(joints, lengths, load_limits("paper"), gate_angle=0.0, passes=passes)
