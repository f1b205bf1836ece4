"""Bare numbers in the 50-joint layout, as .skels files and arrays hold them."""

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.tracking.landmarks import Landmarks, clean
from signstudio.core.formats.tracking.orient import orient
from signstudio.core.support.errors import InputError


def from_skeleton(points: np.ndarray, format: str, hints: Hints, notes: list[str]) -> Clip:
    """From (frames, 50, 2 or 3) points. Those with no depth are treated as a tracker's."""
    used = np.flatnonzero(points.any(axis=(1, 2)))
    if not len(used):
        raise InputError("every number in it is zero")
    points, fps = points[: used[-1] + 1], hints.frame_rate(notes)  # less any padding at the end
    if points.shape[-1] == 3 and np.ptp(points[..., 2]) != 0:
        return orient(points, fps, format, "axes", notes)
    flat = np.pad(points[..., :2].astype(float), ((0, 0), (0, 0), (0, 1)))
    flat[~flat.any(axis=-1)] = np.nan
    units = (hints.aspect or 1.0, 1.0, 1.0)
    return clean(Landmarks(flat * units, fps, f"{format}-2d", False, tuple(notes), units), hints.relaxed)
