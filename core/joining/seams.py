"""Smooths the joins between stretches of signing."""

import numpy as np

from signstudio.core.timing import smooth

SEAM = 0.1  # seconds on each side of a seam that are blended
SEAM_BLUR = 0.05  # seconds


def blend_seams(joints: np.ndarray, seams: list[int], fps: float) -> np.ndarray:
    """Ease into a blurred copy around each seam, which lies just before the frame given."""
    share = np.zeros(len(joints), np.float32)
    reach = int(np.ceil(SEAM * fps))
    offsets = np.arange(-reach, reach)
    nearness = np.cos(np.pi / 2 * (offsets + 0.5) / (reach + 0.5)) ** 2
    np.maximum.at(share, np.clip(np.add.outer(seams, offsets), 0, len(joints) - 1), nearness[None])
    return joints + share[:, None, None] * (smooth(joints, SEAM_BLUR, fps) - joints)
