"""Infers what the hands touch. A picture shows that two things meet in x and y; this makes them meet in depth too."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signstudio.core.body.shape import FOREARMS, HANDS, HEAD, TORSO, Shape, body_shape, parts_in
from signstudio.core.body.skeleton import LEFT, RIGHT, SIDES, WRISTS, Side
from signstudio.core.formats.tracking.least_squares import smooth_step
from signstudio.core.support.timing import runs

NEAR = 0.025  # metres apart in the picture within which two things may be touching
SLOW = 0.35  # metres a second; a hand that moves faster in the picture is only passing
HEAD_REACH, CHEST_REACH = 0.15, 0.05  # metres of rebuilt gap that may be no more than the error in depth
LEAVING = 0.035  # metres by which a hand draws back from its nearest before it is taken to have let go
LOWEST_SIGN = -0.42  # metres above the neck; a wrist below this is resting
# The weights of what is asked of each wrist's shift in depth.
STAY, STEADY, TOUCH, KEEP_OUT, SYMMETRY = 1 / 0.05**2, 1 / 0.012**2, 1 / 0.003**2, 1 / 0.001**2, 1 / 0.025**2
PARTINGS = np.linspace(-0.18, 0.18, 49)  # the shifts of the right hand from the left that are tried


class Balls(NamedTuple):
    """Parts of the body as rows of balls, for which the depth of a touch has a closed form."""

    centres: np.ndarray  # (frames, balls, 3)
    radii: np.ndarray  # (frames, balls)


class Approach(NamedTuple):
    """How a hand stands to a part of the body, in each frame."""

    aside: np.ndarray  # metres between their outlines in the picture; negative if they overlap
    gap: np.ndarray  # metres that the hand must go back to touch, or to be level if it is aside


def with_contacts(joints: np.ndarray, head: np.ndarray | None, fps: float) -> np.ndarray:
    """(frames, 50, 3) joints whose hands have moved in depth to touch what they seem to, and to enter nothing."""
    shape = body_shape(joints, head)
    touches, floors = np.full((len(joints), 2), np.nan), np.full((len(joints), 2), -np.inf)
    speeds = np.column_stack([_speed(joints[:, side.hand], fps) for side in SIDES])
    for index, side in enumerate(SIDES):
        raised = joints[:, side.wrist, 1] > LOWEST_SIGN
        to_head = _approach(shape, HANDS[side], HEAD, 3)
        to_chest = _approach(shape, HANDS[side], TORSO + parts_in("neck"), 7)
        for approach, reach in ((to_chest, CHEST_REACH), (to_head, HEAD_REACH)):
            touching = _touching(approach, speeds[:, index], reach) & raised
            touches[touching, index] = -approach.gap[touching]
            floors[:, index] = np.maximum(floors[:, index], np.where(approach.aside < 0, -approach.gap, -np.inf))
    touches = np.maximum(touches, floors)

    ahead = joints[:, RIGHT.wrist, 2] - joints[:, LEFT.wrist, 2]
    partings, firmness = -ahead, SYMMETRY * _mirrored(joints)
    shifts = _shifts(touches, floors, partings, firmness, fps)
    met, meeting = _meeting(shape, joints, shifts[:, 0] - shifts[:, 1], fps)
    if met.any():
        shifts = _shifts(touches, floors, np.where(met, meeting, partings), np.where(met, TOUCH, firmness), fps)

    joints = joints.copy()
    for side, shift in zip(SIDES, shifts.T, strict=True):
        joints[:, np.r_[side.wrist, side.hand], 2] += shift[:, None]
    return joints


def _touching(approach: Approach, speed: np.ndarray, reach: float) -> np.ndarray:
    """In each visit to a part, the slow frames in which the hand is nearest to it, if that is within `reach`."""
    touching = np.zeros(len(speed), bool)
    around = np.pad(speed, 1, mode="edge")
    bounces = (speed <= np.minimum(around[:-2], around[2:])) & (speed < 2 * SLOW)
    gap = np.where((speed < SLOW) | bounces, approach.gap, np.inf)
    for visit in runs(approach.aside < NEAR):
        if (nearest := gap[visit].min()) < reach:
            touching[visit] = gap[visit] < max(nearest, 0) + LEAVING
    return touching


def _shifts(
    touches: np.ndarray, floors: np.ndarray, partings: np.ndarray, firmness: np.ndarray, fps: float
) -> np.ndarray:
    """The small, smooth (frames, 2) shifts that meet `touches`, stay above `floors` and differ by `partings`."""
    between = np.array([1.0, -1.0])
    shifts, held = np.zeros_like(touches), np.zeros(touches.shape, bool)
    for _ in range(3):
        held |= shifts < floors
        weights = np.where(np.isfinite(touches), TOUCH, KEEP_OUT * (held & (shifts < floors + 0.001)))
        targets = np.where(np.isfinite(touches), touches, np.where(held, floors, 0))
        curvature = (STAY + weights)[..., None] * np.eye(2) + firmness[:, None, None] * np.outer(between, between)
        gradient = -weights * targets - (firmness * partings)[:, None] * between
        shifts = smooth_step(curvature, gradient, np.zeros_like(shifts[1:]), np.array(STEADY * (fps / 25) ** 2))
    return np.maximum(shifts, floors)


def _meeting(shape: Shape, joints: np.ndarray, so_far: np.ndarray, fps: float) -> tuple[np.ndarray, np.ndarray]:
    """The frames in which the hands meet in the picture, and the shift of right from left that makes them touch."""
    met, costs = np.zeros(len(joints), bool), np.tile((PARTINGS / 0.07) ** 2, (len(joints), 1))
    right, left = (_hand_and_forearm(shape, side) for side in SIDES)
    passing = _speed(joints[:, RIGHT.hand] - joints[:, LEFT.hand], fps)
    eagerness = np.interp(passing, [SLOW, 3 * SLOW], [1, 0.1]) * (joints[:, WRISTS, 1].min(axis=1) > LOWEST_SIGN)
    for frame in np.flatnonzero(_boxes_meet(right, left)):
        offsets = right.centres[frame, :, None] - left.centres[frame]
        aside = np.hypot(offsets[..., 0], offsets[..., 1])
        reach = right.radii[frame, :, None] + left.radii[frame]
        if (near := aside - reach < NEAR).any():
            depths = offsets[near, 2] + (so_far[frame] + PARTINGS[:, None]).astype(np.float32)
            gaps = (np.sqrt(aside[near] ** 2 + depths**2) - reach[near]).min(axis=1)
            apart = (gaps - max(gaps.min(), 0)).clip(0, 0.04) / 0.04
            costs[frame] += 6 * eagerness[frame] * apart + (np.minimum(gaps, 0) / 0.006) ** 2
            met[frame] = True
    if not met.any():
        return met, so_far
    steps = (PARTINGS[:, None] - PARTINGS) ** 2 * (fps / 25) ** 2 / 0.015**2
    return met, so_far + PARTINGS[_cheapest_path(costs, steps)]


def _cheapest_path(costs: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Viterbi's path through (frames, states) costs, with (states, states) costs for changing."""
    totals = costs.copy()
    for frame in range(1, len(costs)):
        totals[frame] += (totals[frame - 1] + steps).min(axis=1)
    path = [totals[-1].argmin()]
    for earlier in totals[-2::-1]:
        path.append((earlier + steps[path[-1]]).argmin())
    return np.array(path[::-1])


def _approach(shape: Shape, hand: Sequence[int], parts: Sequence[int], per_part: int) -> Approach:
    moving, still = _balls(shape, hand, 3), _balls(shape, parts, per_part)
    aside, gap = np.full((2, len(moving.radii)), np.inf)
    for run in runs(_boxes_meet(moving, still)):
        for start in range(run.start, run.stop, 256):  # in pieces, to bound the memory
            frames = slice(start, min(start + 256, run.stop))
            x, y, z = (
                moving.centres[frames, :, None, axis] - still.centres[frames, None, :, axis] for axis in range(3)
            )
            apart, reach = np.sqrt(x * x + y * y), moving.radii[frames, :, None] + still.radii[frames, None]
            aside[frames] = (apart - reach).min(axis=(1, 2))
            first_met = apart - reach <= np.maximum(aside[frames], 0)[:, None, None]
            gaps = z - np.sqrt(np.maximum(reach**2 - apart**2, 0))
            gap[frames] = np.where(first_met, gaps, np.inf).min(axis=(1, 2))
    return Approach(aside, gap)


def _balls(shape: Shape, parts: Sequence[int], per_part: int) -> Balls:
    starts, ends, radii = (array[:, parts, None] for array in shape)
    along = np.linspace(0, 1, per_part, dtype=np.float32)
    centres = starts + along[:, None] * (ends - starts)
    sizes = radii[..., 0] + along * (radii[..., 1] - radii[..., 0])
    return Balls(centres.reshape(len(centres), -1, 3), sizes.reshape(len(centres), -1))


def _hand_and_forearm(shape: Shape, side: Side) -> Balls:
    hand, forearm = _balls(shape, HANDS[side], 3), _balls(shape, FOREARMS[side], 10)
    return Balls(*(np.concatenate([ours, arm[:, 3:]], axis=1) for ours, arm in zip(hand, forearm, strict=True)))


def _boxes_meet(one: Balls, other: Balls) -> np.ndarray:
    """The frames in which two things come near enough in the picture to be worth a closer look."""
    lows, highs = (
        [pick(balls.centres[..., :2] + sign * balls.radii[..., None], axis=1) for balls in (one, other)]
        for pick, sign in ((np.min, -1), (np.max, 1))
    )
    return (np.maximum(*lows) - np.minimum(*highs) < NEAR).all(axis=1)


def _speed(hand: np.ndarray, fps: float) -> np.ndarray:
    """Of the slowest fingertip in the picture, since a hand may turn about the point where it touches."""
    tips = np.pad(hand[:, 4::4, :2], ((1, 1), (0, 0), (0, 0)), mode="edge")
    return np.linalg.norm(tips[2:] - tips[:-2], axis=-1).min(axis=1) * fps / 2


def _mirrored(joints: np.ndarray) -> np.ndarray:
    """From 0 to 1: how nearly each hand is the other's mirror image. Such hands are equally far forward."""
    right, left = joints[:, RIGHT.hand, :2], joints[:, LEFT.hand, :2] * [-1, 1]
    offsets = right - left
    offsets[..., 0] -= 0.7 * offsets[..., 0].mean(axis=1, keepdims=True)  # the sign may be made off centre
    return np.interp(np.linalg.norm(offsets, axis=-1).mean(axis=1), [0.03, 0.07], [1, 0])
