"""Scores ways of filling hidden frames against what was really signed there."""

from collections.abc import Callable, Iterable

import numpy as np

from signstudio.core.body.skeleton import ROOTS, WRISTS
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.rest import raised_range
from signstudio.core.evaluation.metrics.motion import fingers
from signstudio.core.support.timing import fill_gaps

Filler = Callable[[np.ndarray, np.ndarray], np.ndarray]  # (joints, hidden) -> joints
Trial = tuple[Clip, np.ndarray]  # a recording, and which of its frames are hidden


def linear(joints: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    return fill_gaps(joints, ~hidden)


def spline(joints: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    from scipy.interpolate import CubicSpline

    return CubicSpline(np.flatnonzero(~hidden), joints[~hidden])(np.arange(len(joints)))


def random_blocks(clips: Iterable[Clip], frames: int, seed: int = 0) -> list[Trial]:
    """Hide `frames` at a random place within each sign that is long enough."""
    rng, trials = np.random.default_rng(seed), []
    for clip in clips:
        start, end = raised_range(clip.joints)
        start, end = max(start, 2), min(end, len(clip) - 2)
        if end - start >= frames:
            first = rng.integers(start, end - frames + 1)
            trials.append((clip, (np.arange(len(clip)) >= first) & (np.arange(len(clip)) < first + frames)))
    return trials


def periodic_blocks(clips: Iterable[Clip], observe: int, predict: int) -> list[Trial]:
    """Sign-D2C's protocol: show `observe` frames, hide `predict`, and repeat while a shown frame follows."""
    trials = []
    for clip in clips:
        frame, period = np.arange(len(clip)), observe + predict
        hidden = (frame % period >= observe) & (frame // period < (len(clip) - 1) // period)
        if hidden.any():
            trials.append((clip, hidden))
    return trials


def hidden_errors(joints: np.ndarray, clip: Clip, hidden: np.ndarray) -> np.ndarray:
    """Sums and counts of camera-plane errors, of wrists and of wrist-relative fingers, where those were observed."""
    error, seen = (joints - clip.joints)[hidden][..., :2], clip.observed[hidden]
    wrists = np.linalg.norm(error[:, WRISTS], axis=-1)[seen[:, WRISTS]]
    hands = np.linalg.norm(fingers(error), axis=-1).mean(axis=-1)[seen[:, ROOTS]]
    return np.array([[part.sum(), part.size] for part in (wrists, hands)])


def gap_errors(fill: Filler, trials: Iterable[Trial]) -> np.ndarray:
    """The mean of `hidden_errors`, for wrists and for fingers."""
    found = [hidden_errors(fill(clip.joints * ~hidden[:, None, None], hidden), clip, hidden) for clip, hidden in trials]
    total, count = np.sum(found, axis=0).T
    return total / np.maximum(count, 1)
