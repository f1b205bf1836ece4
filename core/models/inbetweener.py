"""Fills hidden frames with the transitions model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch

from signstudio.core.body.skeleton import LEFT, RIGHT, mirror
from signstudio.core.diffusion.sampler import check_sampling, ddim, last
from signstudio.core.errors import InputError, blame
from signstudio.core.models.features import attach_hands, detach_hands
from signstudio.core.models.header import Header, locate, read_header
from signstudio.core.models.padding import PADDINGS, Padding
from signstudio.core.models.score import padded
from signstudio.core.models.transition_network import TransitionConfig, TransitionNetwork
from signstudio.core.models.weights import load_weights
from signstudio.core.timing import runs

WINDOWS_AT_ONCE = 32
CLEAR_LEAD = 0.08  # metres by which one wrist is the higher


class Window(NamedTuple):
    """Frames at the model's rate that start and end with shown ones."""

    joints: np.ndarray
    hidden: np.ndarray
    seed: Sequence[int]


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
        if hidden[0] or hidden[-1]:
            raise InputError("a gap needs a shown frame on each side")
        gaps, filled = runs(hidden), joints.copy()
        places = [self._with_context(hidden, gap) for gap in gaps]
        windows = [Window(joints[place], hidden[place], [seed, place.start]) for place in places]
        for gap, place, made in zip(gaps, places, self.complete(windows, padding, steps), strict=True):
            filled[gap] = made[gap.start - place.start : gap.stop - place.start]
        return filled

    def complete(self, windows: Sequence[Window], padding: Padding, steps: int | None) -> Iterator[np.ndarray]:
        """Each window's joints, with its hidden frames made."""
        steps = self.config.steps if steps is None else steps
        check_sampling(steps, min((min(window.seed) for window in windows), default=0))
        if padding not in PADDINGS:
            raise InputError(f"the padding is one of {', '.join(PADDINGS)}, not {padding!r}")
        for first in range(0, len(windows), WINDOWS_AT_ONCE):
            batch = windows[first : first + WINDOWS_AT_ONCE]
            for (joints, hidden, _), made in zip(batch, self._sample(batch, padding, steps), strict=True):
                yield np.where(hidden[:, None, None], made[: len(joints)], joints)

    def _with_context(self, hidden: np.ndarray, gap: slice) -> slice:
        start = max(gap.start - self.config.context, 0)
        shown = start + np.flatnonzero(~hidden[start : gap.stop + self.config.context])
        return slice(shown[0], shown[-1] + 1)

    @torch.inference_mode()
    def _sample(self, windows: Sequence[Window], padding: Padding, steps: int) -> np.ndarray:
        network, config = self.network, self.config
        frames, valid = held_to_length([len(window.joints) for window in windows], config.stride)
        joints = np.stack([window.joints[own] for window, own in zip(windows, frames, strict=True)])
        left = np.array([leads_with_left(window.joints[~window.hidden]) for window in windows])
        joints[left] = mirror(joints[left])
        hidden = padded([window.hidden for window in windows], frames.shape[1])
        condition = network.condition(
            network.to_features(detach_hands(joints)), hidden, torch.from_numpy(valid), padding
        )
        latent = network.encode(network.content(condition.padded, condition), condition.valid)
        noise = np.stack([np.random.default_rng(w.seed).standard_normal(latent.shape[1:], np.float32) for w in windows])
        noisy = config.schedule.corrupt(latent, torch.tensor([config.start]), torch.from_numpy(noise))
        estimates = ddim(lambda z, t: network(z, t, condition), noisy, config.schedule, steps, config.start)
        latent = last(estimates, steps, "Joining")
        made = attach_hands(network.to_poses(network.features(latent, condition)).numpy())
        made[left] = mirror(made[left])
        return made


def leads_with_left(shown: np.ndarray) -> bool:
    """Such windows are mirrored for the network and back, so that it has only one handedness to learn."""
    return bool((shown[:, LEFT.wrist, 1] - shown[:, RIGHT.wrist, 1]).mean() > CLEAR_LEAD)


def held_to_length(lengths: Sequence[int], multiple: int) -> tuple[np.ndarray, np.ndarray]:
    """(batch, frames) frame numbers that hold each sequence's last frame to a common length, and which are its own."""
    ends = np.array(lengths)[:, None]
    frames = np.arange(-(-ends.max() // multiple) * multiple)
    return np.minimum(frames, ends - 1), frames < ends
