"""Reads clips back as glosses, and as text if its corpus had any."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from signstudio.core.body.skeleton import NECK
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import retimed, right_handed
from signstudio.core.clip.glosses import Vocabulary
from signstudio.core.clip.rest import shoulder_width
from signstudio.core.models.header import STARTER, Header
from signstudio.core.models.layers import padded
from signstudio.core.models.recogniser.network import BLANK, END, RecogniserConfig, RecogniserNetwork
from signstudio.core.models.weights import load_model

CLIPS_AT_ONCE = 16
SIGN_BONUS = 0.09  # share of its cost that a sign earns back with each token, so that a long one is not lost to doubt
LONGEST_TEXT = 80  # words


class Reading(NamedTuple):
    glosses: tuple[str, ...]
    text: str  # empty if the recogniser learned none


class Recogniser:
    def __init__(self, network: RecogniserNetwork, header: Header, name: str = STARTER) -> None:
        self.network, self.header, self.name = network, header, name
        self.config, self.vocabulary = network.config, Vocabulary(header.vocabulary)

    @classmethod
    def load(cls, path: str | Path | None = None, language: str | None = None) -> Self:
        """A model file or a run folder; the language's starter if none is given."""
        return cls(*load_model(path, "recogniser", _build, language))

    def read(self, clip: Clip) -> Reading:
        """From the joints alone. It can answer only with glosses that it knows, whatever is signed."""
        return next(self.read_all([clip]))

    def read_all(self, clips: Iterable[Clip]) -> Iterator[Reading]:
        remaining = (in_plane(retimed(right_handed(clip), self.config.fps).joints) for clip in clips)
        while batch := list(islice(remaining, CLIPS_AT_ONCE)):
            with torch.inference_mode():
                states, valid = self.network(*as_batch(batch, self.network))
                tables, counts = self.network.labels(states).cpu().numpy(), valid.sum(dim=1).tolist()
                texts = self._texts(states, valid) if self.config.words else [""] * len(batch)
            for table, count, text in zip(tables, counts, texts, strict=True):
                labels = best_labels(table[:count], self.config.sign_cost or 0)
                yield Reading(tuple(self.vocabulary[label - 1] for label in labels), text)

    def _texts(self, states: Tensor, valid: Tensor) -> list[str]:
        words = torch.full((len(states), 1), END, device=states.device)
        while words.shape[1] <= LONGEST_TEXT and not (words[:, 1:] == END).any(dim=1).all():
            words = torch.cat([words, self.network.next_words(words, states, valid)[:, -1:].argmax(dim=-1)], dim=1)
        rows = (takewhile(lambda word: word != END, row[1:]) for row in words.tolist())
        return [" ".join(self.config.words[word - 1] for word in row) for row in rows]


def _build(header: Header) -> RecogniserNetwork:
    return RecogniserNetwork(RecogniserConfig(**header.config), len(header.vocabulary))


def in_plane(joints: np.ndarray) -> np.ndarray:
    """(frames, 50, 2), in shoulder widths from the neck."""
    return (joints - joints[:, [NECK]])[..., :2] / np.float32(shoulder_width(joints))


def as_batch(points: Sequence[np.ndarray], network: RecogniserNetwork) -> tuple[Tensor, Tensor]:
    stride, device = network.config.stride, network.norm.weight.device
    frames = -(-max(map(len, points)) // stride) * stride
    return padded(points, frames).to(device), padded([np.ones(len(row), bool) for row in points], frames).to(device)


def best_labels(table: np.ndarray, sign_cost: float) -> list[int]:
    """The signs on the likeliest CTC path through (tokens, labels) log-probabilities, each paying `sign_cost`."""
    is_sign = np.arange(table.shape[1]) != BLANK
    cost, table = sign_cost * is_sign, table + SIGN_BONUS * sign_cost * is_sign
    scores, steps = table[0] - cost, []
    for row in table[1:]:
        leader = int(scores.argmax())
        steps.append((leader, scores[leader] - cost > scores))
        scores = np.maximum(scores, scores[leader] - cost) + row
    path = [int(scores.argmax())]
    for leader, entered in reversed(steps):
        if entered[path[-1]]:
            path.append(leader)
    return [label for label in reversed(path) if label != BLANK]
