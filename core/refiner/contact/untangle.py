"""Undoes a tangle: hands that have gone through each other, or a thumb that has gone through a fist.

The parts of a tangle push against each other, so the way out is found by trying moves in every direction.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from signstudio.core.body.proximity import ARM_PAIRS, FINGER_PAIRS, TOLERANCE, Contacts, find_contacts
from signstudio.core.body.shape import HANDS, PARTS, Flesh, parts_in
from signstudio.core.body.skeleton import FINGERS, SIDES
from signstudio.core.body.vectors import unit
from signstudio.core.refiner.contact.moves import DIGIT_MOVERS, MOVERS, Arms
from signstudio.core.support.timing import runs

DISTANCES = np.array([0.012, 0.025, 0.045, 0.075], np.float32)  # metres tried in every direction
FINE_STEPS = 8  # distances tried in every frame, once the direction is chosen
DIGIT_EASE = 2.5  # a digit's share of a distance, so that the longest turns it by about 45 degrees
_DIRECTIONS = unit(np.array([d for d in product((-1, 0, 1), repeat=3) if 0 < np.count_nonzero(d) < 3], np.float32).T)
_COARSE_MOVES = (_DIRECTIONS[..., None] * DISTANCES).reshape(3, -1)


class Tangle(NamedTuple):
    """One kind of tangle."""

    pairs: np.ndarray  # (parts, parts): those that make it
    shares: np.ndarray  # (MOVERS,) of the move that undoes it
    among: np.ndarray  # the pairs that this move may part or bring together


def _tangles() -> list[Tangle]:
    movers = np.eye(MOVERS, dtype=np.float32)
    between_arms = np.array([[bool(a.side and b.side) and a.side != b.side for b in PARTS] for a in PARTS])
    tangles = [Tangle(between_arms, (movers[0] - movers[1]) / 2, ARM_PAIRS)]
    for number, side in enumerate(SIDES):
        for mover, digit in enumerate(FINGERS, start=DIGIT_MOVERS.start + number * len(FINGERS)):
            bones, pairs = parts_in(digit, side=side), np.zeros_like(between_arms)
            pairs[np.ix_(bones, HANDS[side])] = True
            among = FINGER_PAIRS[number][np.isin(FINGER_PAIRS[number], bones).any(axis=1)]
            tangles.append(Tangle(pairs, DIGIT_EASE * movers[mover], among))
    return tangles


_TANGLES = _tangles()


def untangling_move(arms: Arms, flesh: Flesh, tangled: Contacts, kernel: np.ndarray, urgency: float) -> np.ndarray:
    """The (3, MOVERS, frames) move that undoes these contacts, where that is worth its length.

    `urgency` is how many metres of move a metre of overlap is worth, summed over the pairs of parts.
    """
    move = np.zeros((3, MOVERS, len(kernel)), np.float32)
    for tangle in _TANGLES:
        if not (of_kind := tangle.pairs[*tangled.parts]).any():
            continue
        costs = partial(_costs, arms, flesh, tangle, urgency)
        marked = np.bincount(tangled.frames, of_kind, len(kernel)) > 0
        for run in runs(marked @ kernel > 0.5):  # stretches that are close in time take one way
            frames = run.start + np.flatnonzero(marked[run])
            direction, distances = _way_out(costs, frames)
            eased = (distances[:, None] * kernel[frames]).max(axis=0)
            move += direction[..., None] * tangle.shares[:, None] * eased
    return move


def _way_out(
    costs: Callable[[np.ndarray, np.ndarray], np.ndarray], frames: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One (3, 1) direction, chosen on two of the frames, and the distance that each frame must go in it."""
    samples = np.unique(frames[[len(frames) // 4, 3 * len(frames) // 4]])
    coarse = costs(samples, _COARSE_MOVES).reshape(len(samples), -1, len(DISTANCES))
    best = coarse.min(axis=2).sum(axis=0).argmin()
    direction, farthest = _DIRECTIONS[:, [best]], DISTANCES[coarse[:, best].argmin(axis=1).max()]
    distances = np.linspace(0, 1.3 * farthest, FINE_STEPS, dtype=np.float32)
    return direction, distances[costs(frames, direction * distances).argmin(axis=1)]


def _costs(
    arms: Arms, flesh: Flesh, tangle: Tangle, urgency: float, frames: np.ndarray, vectors: np.ndarray
) -> np.ndarray:
    """(frames, vectors): the length of each of the (3, vectors) moves, plus what it leaves overlapping."""
    tried, repeated = np.tile(vectors, len(frames)), frames.repeat(vectors.shape[1])
    moved = Arms(arms.columns.take(repeated, axis=2)).moved(tried[:, None] * tangle.shares[:, None])
    left = find_contacts(flesh.at(repeated).on(moved), -TOLERANCE, tangle.among)
    overlap = np.bincount(left.frames, left.depth - TOLERANCE / 2, len(repeated))
    return (np.linalg.norm(tried, axis=0) + urgency * overlap).reshape(len(frames), -1)
