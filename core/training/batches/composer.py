"""Composes endless training sentences out of isolated signs."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from signstudio.core.body.skeleton import ELBOWS, REST_POSE, WRISTS
from signstudio.core.clip.rest import RAISED, SETTLED, moving_range, wrist_heights
from signstudio.core.corpus.store import Item
from signstudio.core.models.features import attach_hands, detach_hands
from signstudio.core.models.generator.conditioning import FALL, RISE, TRANSITION, Conditioning
from signstudio.core.support.timing import resample
from signstudio.core.training.batches.examples import CACHED, Example, Recordings
from signstudio.core.training.batches.statistics import loss_weights, swing_between

TEMPO = 0.12  # deviation of the log of a sign's length
PLACE = 0.02  # metres: deviation of where a sign is made
INVENTED = 0.5  # loss weight of frames that were drawn rather than recorded
STILL = 2  # frames of rest kept at each end
TRIES = 20


class Pace(NamedTuple):
    """Frames from rest to the first sign, between signs, and back to rest."""

    rise: int
    gap: int
    fall: int


class Take(NamedTuple):
    """(frames, 2, 50, 3) arrays: a pose with detached hands, and its loss weights."""

    rise: np.ndarray
    sign: np.ndarray
    fall: np.ndarray
    chance: float  # takes whose hands were seen more are drawn more often


class Composer:
    def __init__(self, recordings: Recordings, signs: Sequence[Item], pace: Pace) -> None:
        """Each of the `signs` has one span."""
        self.recordings, self.pace = recordings, Pace(*(max(frames, 1) for frames in pace))
        self.items: dict[int, list[Item]] = defaultdict(list)
        for item in signs:
            self.items[recordings.tokens(item.glosses)[0]].append(item)
        self.tokens, self.take = sorted(self.items), lru_cache(CACHED)(self._split)

    def sentence(self, frames: int, rng: np.random.Generator) -> Example:
        """A new sentence of at least `frames`, from rest to rest."""
        tokens, parts, gap = list[int](), list[np.ndarray](), self.pace.gap
        while sum(map(len, parts)) < max(frames - self.pace.fall, 1):
            token = self.tokens[rng.integers(len(self.tokens))]
            take, shift = self._draw(token, rng), _shift(rng)
            sign = _vary(take.sign, shift, rng)
            if parts:
                way_in = _invent(parts[-1], sign, int(rng.integers(max(1, gap - 4), gap + 5)))
            else:
                way_in = _vary(take.rise, shift, rng)
            tokens += [TRANSITION if parts else RISE, token]
            parts += [way_in, sign]
        parts.append(_vary(take.fall, shift, rng, at_least=frames - sum(map(len, parts))))
        whole = np.concatenate(parts)
        return Example(Conditioning.of([*tokens, FALL], list(map(len, parts))), attach_hands(whole[:, 0]), whole[:, 1])

    def window(self, frames: int, rng: np.random.Generator) -> Example:
        """`frames` of a new sentence: all of it, its start, its end or its middle."""
        return self.sentence(frames + rng.choice([0, 0, 30, 60]), rng).window(frames, rng)

    def _draw(self, token: int, rng: np.random.Generator) -> Take:
        for _ in range(TRIES):
            take = self.take(self.items[token][rng.integers(len(self.items[token]))])
            if rng.random() < take.chance:
                break
        return take

    def _split(self, item: Item) -> Take:
        clip, pace = self.recordings.clip(item), self.pace
        frames = np.stack([detach_hands(clip.joints), loss_weights(clip)], axis=1)
        (span,) = clip.spans
        first, last = moving_range(clip.joints, span.start, span.end)
        sign, rest = frames[span.start : span.end], detach_hands(REST_POSE)[None, None]
        resting = wrist_heights(clip.joints).max(axis=1) < RAISED - 2 * SETTLED
        if first < span.start and resting[first]:
            rise = resample(frames[max(first - STILL, 0) : span.start + 1], pace.rise + 1)[:-1]
        else:
            rise = _invent(rest, sign, pace.rise)
        if last > span.end and resting[last - 1]:
            fall = resample(frames[span.end - 1 : last + STILL], pace.fall + 1)[1:]
        else:
            fall = _invent(sign, rest, pace.fall)
        # A take that returns to rest halfway holds the sign twice, and squeezing that into one would teach a jump.
        broken = wrist_heights(clip.joints[span.start : span.end]).max(axis=1).min() < RAISED - 3 * SETTLED
        return Take(rise, sign, fall, 0.0 if broken else float(sign[:, 1].mean() ** 2))


def _shift(rng: np.random.Generator) -> np.ndarray:
    shift = np.zeros((2, 50, 3), np.float32)
    shift[0, WRISTS] = rng.normal(0, PLACE, 3)
    shift[0, ELBOWS] = shift[0, WRISTS] / 2
    return shift


def _vary(part: np.ndarray, shift: np.ndarray, rng: np.random.Generator, at_least: int = 2) -> np.ndarray:
    return resample(part, max(round(len(part) * np.exp(rng.normal(0, TEMPO))), at_least, 2)) + shift


def _invent(before: np.ndarray, after: np.ndarray, frames: int) -> np.ndarray:
    poses = swing_between(before[:, 0], after[:, 0], frames)
    return np.stack([poses, np.full_like(poses, INVENTED)], axis=1)
