"""Cuts training examples for the transitions model out of recordings, and chooses which frames to hide."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from signstudio.core.body.skeleton import MIRRORED, mirror
from signstudio.core.cleanup.rest import signing_range
from signstudio.core.clip import Clip
from signstudio.core.config import Config
from signstudio.core.models.features import detach_hands
from signstudio.core.models.inbetweener import leads_with_left
from signstudio.core.timing import sample
from signstudio.core.training.composer import invent
from signstudio.core.training.takes import loss_weights

LONGEST_GAP = 40
FLUENT_TEMPO = (1.3, 3.0)
JITTER = 0.012  # metres, at most
RATIO_WINDOW = (24, 64)  # frames: the lengths of the windows that a ratio is applied to


class Masking(Config):
    # With a ratio, that share of each window is hidden: scattered frames in half the batches, one block in the rest.
    # Without, one block of 1 to 40 frames is hidden between two stretches of context.
    ratio: float | None = Field(None, gt=0, le=0.9)
    joins: float = Field(0.12, ge=0, le=1)  # share of blocks that lie between two different signs
    # Share of windows from imitated fluent signing: chains of signs, replayed fast, with a rougher tracker's jitter.
    fluent: float = Field(0.18, ge=0, le=1)
    tempo: tuple[float, float] = (0.75, 1.4)  # range of speeds at which recordings are replayed
    backwards: float = Field(0.1, ge=0, le=1)
    mirrored: float = Field(0.3, ge=0, le=1)  # share of the windows in which neither hand leads
    distortion: float = Field(0.05, ge=0, le=0.5)  # of the random linear map applied to the body


class Recording(NamedTuple):
    frames: np.ndarray  # (frames, 2, 50, 3): a pose with detached hands, and its loss weights
    start: int  # of the signing
    end: int


class Masker:
    def __init__(self, clips: Sequence[Clip], masking: Masking, context: int) -> None:
        self.masking, self.context = masking, context
        self.recordings = [
            Recording(np.stack([detach_hands(c.joints), loss_weights(c)], axis=1), *signing_range(c.joints, c.fps))
            for c in clips
        ]

    def batch(self, frames: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """About `frames` frames in windows of one length: (batch, length, 2, 50, 3), and (batch, length) hidden."""
        if self.masking.ratio is None:
            gap = int(rng.integers(1, LONGEST_GAP + 1) if rng.random() < 0.3 else rng.triangular(3, 10, 24))
            before, after = (self.context if rng.random() < 0.85 else rng.integers(1, self.context + 1) for _ in "ab")
            length = before + gap + after
        else:
            length = rng.integers(*RATIO_WINDOW)
            gap = int(np.clip(self.masking.ratio * length, 1, length - 2))
            before = rng.integers(1, length - gap)
        count = max(1, frames // length)
        hidden = np.zeros((count, length), bool)
        hidden[:, before : before + gap] = True
        if self.masking.ratio is not None and rng.random() < 0.5:
            hidden[:, 1:-1] = rng.permuted(hidden[:, 1:-1], axis=1)
        return np.stack([self._window(before, gap, length, rng) for _ in range(count)]), hidden

    def _fluent(self, length: int, rng: np.random.Generator) -> np.ndarray:
        times = rng.uniform(0, 20) + np.arange(length) * rng.uniform(*FLUENT_TEMPO)
        parts: list[np.ndarray] = []
        while sum(map(len, parts)) <= times[-1]:
            frames, start, end = self.recordings[rng.integers(len(self.recordings))]
            edge = min(2, (end - start - 1) // 2)
            sign = frames[start + edge : end - edge]
            parts += [invent(parts[-1], sign, int(rng.integers(6, 13))), sign] if parts else [sign]
        window = sample(np.concatenate(parts), times)
        jitter = rng.uniform(0, JITTER) * rng.standard_normal((length, 50, 3), np.float32)
        window[:, 0, 2:] += jitter[:, 2:] * np.where(np.arange(2, 50) < 8, 1, 0.4)[:, None]
        return window

    def _window(self, before: int, gap: int, length: int, rng: np.random.Generator) -> np.ndarray:
        first, second = (self.recordings[index] for index in rng.integers(len(self.recordings), size=2))
        times = (np.arange(length) - before) * np.exp(rng.uniform(*np.log(self.masking.tempo)))
        if rng.random() < self.masking.fluent:
            window = self._fluent(length, rng)
        elif rng.random() < self.masking.joins:
            leaving = sample(first.frames, times[:before] - times[before - 1] + first.end - 1 - rng.integers(4))
            arriving = sample(
                second.frames, times[before + gap :] - times[before + gap] + second.start + rng.integers(4)
            )
            window = np.concatenate([leaving, invent(leaving, arriving, gap), arriving])
        else:
            ends = sorted([first.start - 6, first.end + 6 - times[before + gap - 1]])
            window = sample(first.frames, times + rng.uniform(*ends))
        if rng.random() < self.masking.backwards and 2 * before + gap == length:
            window = window[::-1]
        poses, weights = window[:, 0], window[:, 1]
        shown = np.delete(poses, slice(before, before + gap), axis=0)
        if leads_with_left(shown) or (rng.random() < self.masking.mirrored and not leads_with_left(mirror(shown))):
            poses, weights = mirror(poses), weights[:, MIRRORED]
        warp = (np.eye(3) + self.masking.distortion * rng.normal(size=(3, 3))).astype(np.float32)
        poses = (poses.reshape(-1, 3) @ warp).reshape(poses.shape)
        poses[:, 8:] *= np.exp(2 * self.masking.distortion * rng.normal())  # hand sizes vary most between trackers
        return np.stack([poses, weights], axis=1)
