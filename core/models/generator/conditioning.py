"""A conditioning says, for every frame of a sentence, what is being done and how far along it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch

from signstudio.core.models.layers import padded

# Tokens. NO_GLOSS pads a gloss sequence, and is the unknown sign, also in guidance. The vocabulary follows FIRST_GLOSS.
NO_GLOSS, RISE, TRANSITION, FALL, FIRST_GLOSS = range(5)


@dataclass(frozen=True)
class Conditioning:
    tokens: np.ndarray  # (frames,)
    phases: np.ndarray  # (frames,) from 0 to 1 through each segment
    segments: np.ndarray  # (frames,) the number of the segment

    @classmethod
    def of(cls, tokens: Sequence[int], frames: Sequence[int]) -> Self:
        """From one token and one length for each segment."""
        segments = np.repeat(np.arange(len(tokens)), frames)
        phases = np.concatenate([(np.arange(count) + 0.5) / max(count, 1) for count in frames])
        return cls(np.array(tokens)[segments], phases.astype(np.float32), segments)

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, window: slice) -> "Conditioning":
        return Conditioning(self.tokens[window], self.phases[window], self.segments[window])

    def glosses(self) -> np.ndarray:
        """The signs in order. If none is named, one NO_GLOSS stands for all, so that attention has a key."""
        tokens = self.tokens[np.unique(self.segments, return_index=True)[1]]
        named = tokens >= FIRST_GLOSS
        return tokens[named | (tokens == NO_GLOSS)] if named.any() else np.array([NO_GLOSS])

    def without_glosses(self, share: float = 1.0, rng: np.random.Generator | None = None) -> "Conditioning":
        """The same timing with the signs unnamed: all of them, or a random `share`."""
        chosen = rng.random(self.segments[-1] + 1)[self.segments] < share if rng else True
        return Conditioning(
            np.where((self.tokens >= FIRST_GLOSS) & chosen, NO_GLOSS, self.tokens), self.phases, self.segments
        )


class ConditioningBatch(NamedTuple):
    glosses: torch.Tensor  # (batch, signs), padded with NO_GLOSS
    gloss_valid: torch.Tensor
    tokens: torch.Tensor  # (batch, frames)
    phases: torch.Tensor
    valid: torch.Tensor

    @classmethod
    def of(cls, conditionings: Sequence[Conditioning], multiple: int) -> Self:
        """Pad to a common length that is a `multiple`."""
        glosses = [conditioning.glosses() for conditioning in conditionings]
        signs, frames = max(map(len, glosses)), -(-max(map(len, conditionings)) // multiple) * multiple
        return cls(
            padded(glosses, signs),
            padded([np.ones(len(row), bool) for row in glosses], signs),
            padded([conditioning.tokens for conditioning in conditionings], frames),
            padded([conditioning.phases for conditioning in conditionings], frames),
            padded([np.ones(len(conditioning), bool) for conditioning in conditionings], frames),
        )
