"""Finds the pairs of parts that overlap or nearly touch, in many poses at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signstudio.core.body.shape import FOREARMS, HANDS, PARTS, TRUNK, Part, Shape, parts_in
from signstudio.core.body.skeleton import FINGERS, LEFT, RIGHT, SIDES
from signstudio.core.body.vectors import TINY

TOLERANCE = 0.005  # metres by which flesh gives; an overlap up to this is a touch
FARTHEST = 30.0  # metres at which boxes are cut off, to fit 16 bits


class Pairs(NamedTuple):
    """Each first part, with those of the second parts that it must not enter."""

    first: np.ndarray
    second: np.ndarray
    tested: np.ndarray  # (first, second)


class Contacts(NamedTuple):
    """N pairs of parts. The first of each is on an arm. Vectors are stored components first."""

    frames: np.ndarray  # (N,)
    parts: np.ndarray  # (2, N)
    depth: np.ndarray  # (N,) metres of overlap; negative across a gap
    along: np.ndarray  # (2, N) where on each part's axis they are closest, from 0 at its start to 1 at its end
    point: np.ndarray  # (3, N) that place on the first part's axis
    normal: np.ndarray  # (3, N) the direction from the second part to the first
    apart: np.ndarray  # (N,) metres between the two axes

    def select(self, chosen: np.ndarray) -> "Contacts":
        """By their indices."""
        return Contacts(*(array.take(chosen, axis=-1) for array in self))

    def deeper_than(self, depth: float) -> "Contacts":
        return self.select(np.flatnonzero(self.depth > depth))

    def deepest_by(self, keys: np.ndarray) -> "Contacts":
        """The deepest of those that share a frame and a whole-number key."""
        groups = self.frames * (keys.max(initial=0) + 1) + keys
        order = np.argsort(groups - np.arctan(self.depth, dtype=float) / 4)
        return self.select(order[np.flatnonzero(np.diff(groups[order], prepend=-1))])


def _can_meet(first: Part, second: Part) -> bool:
    """Of two parts of one hand, the first a digit's. Those that flesh joins always overlap, and are left out."""
    if second.region == "palm":
        return not first.name.endswith(("_1", "thumb_2"))
    joined = first.name.endswith("thumb_1") and second.name.endswith("_1")
    return FINGERS.index(first.region) < FINGERS.index(second.region) and not joined


def _pairs(first: Sequence[int], second: Sequence[int]) -> Pairs:
    def tested(a: Part, b: Part) -> bool:
        if a.side != b.side:
            return (a.region, b.region, a.side) != ("forearm", "forearm", LEFT)  # which would count twice
        return a.region in FINGERS and b.region in ("palm", *FINGERS) and _can_meet(a, b)

    return Pairs(
        np.array(first), np.array(second), np.array([[tested(PARTS[a], PARTS[b]) for b in second] for a in first])
    )


_REACHING = [part for side in SIDES for part in FOREARMS[side] + HANDS[side]]
ARM_PAIRS = (_pairs(_REACHING, TRUNK + parts_in("upper arm", "forearm")), _pairs(HANDS[RIGHT], HANDS[LEFT]))
FINGER_PAIRS = tuple(_pairs(parts_in(*FINGERS, side=side), HANDS[side]) for side in SIDES)
ALL_PAIRS = (*ARM_PAIRS, *FINGER_PAIRS)


def find_contacts(shape: Shape, gap: float = 0.0, among: Sequence[Pairs] = ALL_PAIRS) -> Contacts:
    """The pairs of a (frames, parts) shape that overlap, or are less than `gap` metres apart."""
    starts, ends, radii = (array.T for array in shape)
    reach = np.maximum(radii[0], radii[1]) + np.float32(gap / 2)
    frames, parts = _candidates(np.minimum(starts, ends) - reach, np.maximum(starts, ends) + reach, among)
    # Each capsule's start, axis, first radius and taper.
    table = np.concatenate([starts, ends - starts, radii[:1], radii[1:] - radii[:1]]).reshape(8, -1)
    first, second = (table.take(part * starts.shape[-1] + frames, axis=1) for part in parts)

    along = _closest(first[:3] - second[:3], first[3:6], second[3:6])
    point = first[:3] + along[0] * first[3:6]
    offset = point - second[:3] - along[1] * second[3:6]
    offset[2] += TINY  # axes that cross exactly are parted forwards
    apart = np.sqrt(_dot(offset, offset)) + TINY**2
    depth = first[6] + along[0] * first[7] + second[6] + along[1] * second[7] - apart
    return Contacts(frames, parts, depth, along, point, offset / apart, apart).deeper_than(-gap)


def _candidates(low: np.ndarray, high: np.ndarray, among: Sequence[Pairs]) -> tuple[np.ndarray, np.ndarray]:
    """The frames and (2, N) parts whose boxes meet, from the boxes' (3, parts, frames) corners."""
    # Whole millimetres compare faster. Boxes meet if each starts before the other ends, on all three axes.
    corners = np.floor(np.concatenate([low, -high]).clip(-FARTHEST, FARTHEST) * 1000).astype(np.int16)
    opposite = -np.concatenate([corners[3:], corners[:3]])
    frames, parts = [], []
    for first, second, tested in among:
        meet = (corners.take(first, axis=1)[:, :, None] <= opposite.take(second, axis=1)[:, None]).all(axis=0)
        meet[~tested] = False
        cells = np.flatnonzero(meet)
        pair = cells // low.shape[-1]
        row = pair // len(second)
        frames.append(cells - pair * low.shape[-1])
        parts.append([first[row], second[pair - row * len(second)]])
    return np.concatenate(frames), np.concatenate(parts, axis=1)


def _closest(offset: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(2, N) shares s and t from 0 to 1 that make offset + s * first - t * second shortest."""
    first_squared, second_squared = _dot(first, first) + TINY**2, _dot(second, second) + TINY**2
    both, on_first, on_second = _dot(first, second), _dot(first, offset), _dot(second, offset)
    skew = np.maximum(first_squared * second_squared - both**2, TINY**3)
    s = _share((both * on_second - on_first * second_squared) / skew)
    t = _share((both * s + on_second) / second_squared)
    return np.array([_share((both * t - on_first) / first_squared), t])


def _share(values: np.ndarray) -> np.ndarray:
    return np.minimum(np.maximum(values, 0), 1)


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("c...,c...->...", a, b)
