"""Composes endless training sentences out of isolated signs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signstudio.core.body.skeleton import ELBOWS, REST_POSE, WRISTS
from signstudio.core.cleanup.rest import RAISED, SETTLED, moving_range, wrist_heights
from signstudio.core.clip import Clip
from signstudio.core.generator.network import GeneratorConfig
from signstudio.core.generator.score import FALL, RISE, TRANSITION, Score
from signstudio.core.models.features import detach_hands
from signstudio.core.timing import resample
from signstudio.core.training.takes import loss_weights, swing_between

TEMPO = 0.12  # deviation of the log of a sign's length
PLACE = 0.02  # metres: deviation of where a sign is made
INVENTED = 0.5  # loss weight of frames that were drawn rather than recorded
STILL = 2  # frames of rest kept at each end


class Take(NamedTuple):
    """(frames, 2, 50, 3) arrays: a pose with detached hands, and its loss weights."""

    rise: np.ndarray
    sign: np.ndarray
    fall: np.ndarray


class Composer:
    def __init__(self, config: GeneratorConfig, signs: Sequence[tuple[int, Clip]]) -> None:
        """`signs` are (token, clip with one span), all on one body at the model's frame rate."""
        self.config = config
        self.takes: dict[int, list[Take]] = defaultdict(list)
        for token, clip in signs:
            self.takes[token].append(_split(clip, config))
        self.tokens = sorted(self.takes)
        # Takes whose hands were seen more are drawn more often.
        trust = {token: [take.sign[:, 1].mean() ** 2 for take in takes] for token, takes in self.takes.items()}
        self.chances = {token: np.cumsum(shares) / np.sum(shares) for token, shares in trust.items()}

    def window(self, frames: int, rng: np.random.Generator) -> tuple[Score, np.ndarray]:
        """`frames` of a new sentence: its start, its end or its middle."""
        tokens, parts = list[int](), list[np.ndarray]()
        wanted = frames + rng.choice([0, 0, 30, 60]) - self.config.fall
        while sum(len(part) for part in parts) < max(wanted, 1):
            token = self.tokens[rng.integers(len(self.tokens))]
            take = self.takes[token][np.searchsorted(self.chances[token][:-1], rng.random())]
            shift = _shift(rng)
            sign = _vary(take.sign, shift, rng)
            if parts:
                way_in = _invent(parts[-1], sign, int(rng.integers(max(1, self.config.gap - 4), self.config.gap + 5)))
            else:
                way_in = _vary(take.rise, shift, rng)
            tokens += [TRANSITION if parts else RISE, token]
            parts += [way_in, sign]
        parts.append(_vary(take.fall, shift, rng, at_least=frames - sum(map(len, parts))))
        score, spare = Score.of([*tokens, FALL], [len(part) for part in parts]), sum(map(len, parts)) - frames
        start = int(np.clip(rng.integers(-spare // 2, spare + spare // 2 + 1), 0, spare))
        return score[start : start + frames], np.concatenate(parts)[start : start + frames]


def _split(clip: Clip, config: GeneratorConfig) -> Take:
    frames = np.stack([detach_hands(clip.joints), loss_weights(clip)], axis=1)
    (span,) = clip.spans
    first, last = moving_range(clip.joints, span.start, span.end)
    sign, rest = frames[span.start : span.end], detach_hands(REST_POSE)[None, None]
    resting = wrist_heights(clip.joints).max(axis=1) < RAISED - 2 * SETTLED
    if first < span.start and resting[first]:
        rise = resample(frames[max(first - STILL, 0) : span.start + 1], config.rise + 1)[:-1]
    else:
        rise = _invent(rest, sign, config.rise)
    if last > span.end and resting[last - 1]:
        fall = resample(frames[span.end - 1 : last + STILL], config.fall + 1)[1:]
    else:
        fall = _invent(sign, rest, config.fall)
    return Take(rise, sign, fall)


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
