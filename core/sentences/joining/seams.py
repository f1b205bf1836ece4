"""Smooths the joins between stretches of signing."""

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.support.timing import smooth

SEAM = 0.1  # seconds on each side of a seam that are blended
SEAM_BLUR = 0.05  # seconds


def blend_seams(clip: Clip, seams: list[int]) -> Clip:
    """Ease into a blurred copy around each seam, which lies just before the frame given."""
    fps = clip.fps
    share = np.zeros(len(clip), np.float32)
    reach = int(np.ceil(SEAM * fps))
    offsets = np.arange(-reach, reach)
    nearness = np.cos(np.pi / 2 * (offsets + 0.5) / (reach + 0.5)) ** 2
    np.maximum.at(share, np.clip(np.add.outer(seams, offsets), 0, len(clip) - 1), nearness[None])

    blur_reach = int(np.ceil(4 * SEAM_BLUR * fps))
    involved = np.arange(-reach - blur_reach, reach + blur_reach)
    frames = np.unique(np.clip(np.add.outer(seams, involved), 0, len(clip) - 1))  # the rest need no blurring
    motion = clip.motion()
    motion[frames] += share[frames, None] * (smooth(motion[frames], SEAM_BLUR, fps) - motion[frames])
    return clip.with_motion(motion)
