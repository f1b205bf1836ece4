"""Points on a head and a torso that mean the same on every body: these lips, that temple, this part of the chest."""

from functools import cache
from typing import NamedTuple

import numpy as np

from signstudio.core.body.shape import HEAD, TORSO, body_shape
from signstudio.core.body.skeleton import NOSE, REST_POSE
from signstudio.core.scene.mannequin.head import EYE_HEIGHT, LIP_HEIGHT

USUAL_HEIGHTS = np.array([-0.074, LIP_HEIGHT, 0.0, EYE_HEIGHT, 0.155])  # chin, lips, nose, eyes, crown; from the nose
_HEAD_LEVELS = np.array([0, 0.5, 1, 1.5, 2, 2.5, 3, 3.2, 3.4, 3.6, 3.8, 3.97])  # counted along those five
_HEAD_BEARINGS = np.radians([0, *(sign * turn for turn in (14, 28, 45, 65, 90, 125) for sign in (1, -1)), 180])
_USUAL_HEAD_AXIS = -0.05, -0.105  # z from the nose, at the chin and at the crown
TORSO_HEIGHTS = np.arange(0.0, -0.81, -0.05)
TORSO_BEARINGS = np.radians(np.arange(-180, 180, 15))
_TOUCHED = np.ix_(TORSO_HEIGHTS > -0.42, abs(TORSO_BEARINGS) < 1.4)  # hands that hang beside the hips touch nothing


class Outline(NamedTuple):
    head: np.ndarray  # (points, 3) at rest
    torso: np.ndarray  # (points, 3)
    girth: np.ndarray  # (TORSO_HEIGHTS, TORSO_BEARINGS) metres from the spine to the skin


def outline(head: np.ndarray, torso: np.ndarray, heights: np.ndarray, nose: np.ndarray) -> Outline:
    """From the (count, 3, 3) triangles of a head and a torso, and the five heights. What they lack is as usual."""
    usual, levels = usual_outline(), np.interp(_HEAD_LEVELS, range(5), heights)
    size = (heights[-1] - heights[0]) / np.ptp(USUAL_HEIGHTS)
    centres = _centres(levels, nose[2] + size * _head_axis())
    on_head = _points(centres, _HEAD_BEARINGS, _radii(head, centres, _HEAD_BEARINGS)).reshape(-1, 3)
    girth = _radii(torso, _centres(TORSO_HEIGHTS, 0), TORSO_BEARINGS)
    on_torso = _points(_centres(TORSO_HEIGHTS, 0), TORSO_BEARINGS, girth)[_TOUCHED].reshape(-1, 3)
    return Outline(
        np.where(np.isnan(on_head), nose + size * usual.head, on_head),
        np.where(np.isnan(on_torso), usual.torso, on_torso),
        np.nan_to_num(girth),
    )


@cache
def usual_outline() -> Outline:
    """Of the body shape that clips are refined on, with the head's points measured from its nose."""
    shape = body_shape(REST_POSE)

    def radii(centres: np.ndarray, bearings: np.ndarray, parts: list[int]) -> np.ndarray:
        reach = np.full((len(centres), len(bearings)), 0.3)
        for _ in range(12):
            points = _points(centres, bearings, reach)
            reach = np.maximum(reach - shape.nearest(points.reshape(-1, 3), parts).distance.reshape(reach.shape), 0)
        return reach

    centres = _centres(np.interp(_HEAD_LEVELS, range(5), USUAL_HEIGHTS), _head_axis())
    head = _points(centres, _HEAD_BEARINGS, radii(centres + REST_POSE[NOSE], _HEAD_BEARINGS, HEAD))
    spine = _centres(TORSO_HEIGHTS, 0)
    girth = radii(spine, TORSO_BEARINGS, TORSO)
    return Outline(head.reshape(-1, 3), _points(spine, TORSO_BEARINGS, girth)[_TOUCHED].reshape(-1, 3), girth)


def face_heights(skin: np.ndarray, pivot: np.ndarray, eyes: float | None, lips: float | None) -> tuple[np.ndarray, ...]:
    """The five heights and the tip of the nose, from a head's vertices and from what else is known of it."""
    if len(skin) < 8:
        nose = pivot + np.array([0, 0.02, 0.11])
        return nose[1] + USUAL_HEIGHTS, nose
    middle = skin[abs(skin[:, 0] - pivot[0]) <= max(0.012, np.quantile(abs(skin[:, 0] - pivot[0]), 0.05))]
    crown = middle[:, 1].max()
    chin = middle[middle[:, 2] >= (middle[:, 2].max() + middle[:, 2].mean()) / 2 - 0.04, 1].min()
    eyes = chin + 0.49 * (crown - chin) if eyes is None else eyes
    between = middle[(middle[:, 1] < eyes) & (middle[:, 1] > chin + 0.45 * (eyes - chin))]
    nose = between[between[:, 2].argmax()] if len(between) else np.array([0, (chin + 2 * eyes) / 3, middle[:, 2].max()])
    lips = chin + 0.54 * (nose[1] - chin) if lips is None else lips
    return np.maximum.accumulate([chin + 0.004, lips, nose[1], eyes, crown - 0.003]), np.array([pivot[0], *nose[1:]])


def _head_axis() -> np.ndarray:
    return np.interp(_HEAD_LEVELS, [0, 3.2], _USUAL_HEAD_AXIS)


def _centres(heights: np.ndarray, depths: np.ndarray | float) -> np.ndarray:
    return np.column_stack(np.broadcast_arrays(0.0, heights, depths))


def _points(centres: np.ndarray, bearings: np.ndarray, radii: np.ndarray) -> np.ndarray:
    outwards = np.column_stack([np.sin(bearings), 0 * bearings, np.cos(bearings)])
    return centres[:, None] + radii[..., None] * outwards


def _radii(triangles: np.ndarray, centres: np.ndarray, bearings: np.ndarray) -> np.ndarray:
    """(centres, bearings) how far level rays go before they leave the last triangle; NaN where they meet none."""
    radii = np.full((len(centres), len(bearings)), np.nan)
    for row, centre in enumerate(centres):
        above = triangles[..., 1] > centre[1]
        cut = above != np.roll(above, -1, axis=1)  # two edges of each triangle that the level passes through
        start, end = triangles[cut] - centre, np.roll(triangles, -1, axis=1)[cut] - centre
        crossings = start + (end - start) * (start[:, 1] / (start[:, 1] - end[:, 1]))[:, None]
        # As complex numbers, turned so that each ray runs along the real axis.
        flat = (crossings[:, 2] + 1j * crossings[:, 0])[:, None] * np.exp(-1j * bearings)
        first, second = flat[::2], flat[1::2]
        met = (first.imag > 0) != (second.imag > 0)
        reach = first.real + (second.real - first.real) * first.imag / np.where(met, first.imag - second.imag, 1)
        farthest = np.where(met, reach, 0).max(axis=0, initial=0)
        radii[row] = np.where(farthest > 0, farthest, np.nan)
    return radii
