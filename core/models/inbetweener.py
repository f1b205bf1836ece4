"""Fills hidden frames with the transitions model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch

from signstudio.core.diffusion.sampler import check_sampling, ddim
from signstudio.core.errors import InputError, blame
from signstudio.core.models.features import attach_hands, detach_hands
from signstudio.core.models.header import Header, locate, read_header
from signstudio.core.models.padding import PADDINGS, Padding
from signstudio.core.models.transition_network import TransitionConfig, TransitionNetwork
from signstudio.core.models.weights import load_weights

GAPS_AT_ONCE = 32


class Inbetweener:
    def __init__(self, network: TransitionNetwork, header: Header, name: str = "starter") -> None:
        self.network, self.header, self.name = network, header, name
        self.config = network.config

    @classmethod
    def load(cls, path: str | Path | None = None) -> Self:
        """A model file or a run folder; the starter if none is given."""
        file = locate(path, "transitions")
        header = read_header(file, "transitions")
        with blame(file):
            network = TransitionNetwork(TransitionConfig(**header.config))
            load_weights(file, network)
        return cls(network, header, "starter" if path is None else str(path))

    def fill(
        self,
        joints: np.ndarray,
        hidden: np.ndarray,
        padding: Padding = "linear",
        steps: int | None = None,
        seed: int = 0,
    ) -> np.ndarray:
        """A copy of (frames, 50, 3) `joints` with its `hidden` frames made anew. The first and last must be shown."""
        steps = self.config.steps if steps is None else steps
        check_sampling(steps, seed)
        if padding not in PADDINGS:
            raise InputError(f"the padding is one of {', '.join(PADDINGS)}, not {padding!r}")
        if hidden[0] or hidden[-1]:
            raise InputError("a gap needs a shown frame on each side")
        gaps, filled = runs(hidden), joints.copy()
        for first in range(0, len(gaps), GAPS_AT_ONCE):
            batch = gaps[first : first + GAPS_AT_ONCE]
            windows = [self._window(hidden, gap) for gap in batch]
            made = self._sample(joints, hidden, windows, padding, steps, [seed, first])
            for gap, window, frames in zip(batch, windows, made, strict=True):
                filled[gap] = frames[gap.start - window.start : gap.stop - window.start]
        return filled

    def _window(self, hidden: np.ndarray, gap: slice) -> slice:
        """The gap with its context, which starts and ends on shown frames."""
        start = max(gap.start - self.config.context, 0)
        shown = start + np.flatnonzero(~hidden[start : gap.stop + self.config.context])
        return slice(shown[0], shown[-1] + 1)

    @torch.inference_mode()
    def _sample(
        self, joints: np.ndarray, hidden: np.ndarray, windows: list[slice], padding: Padding, steps: int, seed: list[int]
    ) -> np.ndarray:
        network, config = self.network, self.config
        frames, valid = window_frames(windows, config.stride)
        x = network.standardiser(detach_hands(joints[frames]))
        condition = network.condition(x, torch.from_numpy(hidden[frames]), torch.from_numpy(valid), padding)
        latent = network.encode(network.content(condition.padded, condition), condition.valid)
        noise = torch.from_numpy(np.random.default_rng(seed).standard_normal(latent.shape, np.float32))
        noisy = config.schedule.corrupt(latent, torch.tensor([config.start]), noise)
        *_, latent = ddim(lambda z, t: network(z, t, condition), noisy, config.schedule, steps, config.start)
        return attach_hands(network.standardiser.restore(network.features(latent, condition)))


def runs(mask: np.ndarray) -> list[slice]:
    """Each unbroken stretch of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def window_frames(windows: Sequence[slice], multiple: int) -> tuple[np.ndarray, np.ndarray]:
    """(batch, frames) frame numbers of each window, with its last repeated to a common length, and which are its own."""
    starts, stops = np.array([(window.start, window.stop) for window in windows]).T[..., None]
    frames = starts + np.arange(-(-(stops - starts).max() // multiple) * multiple)
    return np.minimum(frames, stops - 1), frames < stops
