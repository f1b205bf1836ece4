"""Moves signing onto another body."""

import numpy as np

from signstudio.core.body.exact import refine_exact
from signstudio.core.body.limits import load_limits
from signstudio.core.body.skeleton import ELBOWS, NOSE, SHOULDERS, SIDES, WRISTS
from signstudio.core.body.vectors import TINY


def retarget(joints: np.ndarray, own: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Give (frames, 50, 3) joints, whose bones are about `own` long, the bone `lengths` of another body.

    Place carries meaning, so the signing space is stretched with the body: across with the shoulders, above the neck
    with the head, and elsewhere with the arms. The arms then reach for it, and the hands keep their shapes.
    """
    across, above, reach = (
        (lengths[bones].sum() + TINY) / (own[bones].sum() + TINY) for bones in (SHOULDERS, [NOSE], ELBOWS + WRISTS)
    )
    moved = joints.copy()
    moved[:, :8] *= np.array([across, 1, reach], joints.dtype)
    moved[:, :8, 1] *= np.where(joints[:, :8, 1] > 0, above, reach)
    for side in SIDES:
        moved[:, side.hand] += (moved[:, side.wrist] - joints[:, side.wrist])[:, None]
    return refine_exact(moved, lengths, load_limits(), gate_angle=0.0, passes=2)
