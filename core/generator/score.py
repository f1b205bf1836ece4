"""A score says, for every frame of a sentence, what is being done and how far along it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch

from signstudio.core.models.layers import padded

# Tokens. NO_GLOSS pads a gloss sequence, and is the unknown sign, also in guidance. The vocabulary follows FIRST_GLOSS.
NO_GLOSS, RISE, TRANSITION, FALL, FIRST_GLOSS = range(5)


@dataclass(frozen=True)
class Score:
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

    def __getitem__(self, window: slice) -> "Score":
        return Score(self.tokens[window], self.phases[window], self.segments[window])

    def glosses(self) -> np.ndarray:
        """The signs in order. If none is named, one NO_GLOSS stands for all, so that attention has a key."""
        tokens = self.tokens[np.unique(self.segments, return_index=True)[1]]
        named = tokens >= FIRST_GLOSS
        return tokens[named | (tokens == NO_GLOSS)] if named.any() else np.array([NO_GLOSS])

    def without_glosses(self, share: float = 1.0, rng: np.random.Generator | None = None) -> "Score":
        """The same timing with the signs unnamed: all of them, or a random `share`."""
        chosen = rng.random(self.segments[-1] + 1)[self.segments] < share if rng else True
        return Score(np.where((self.tokens >= FIRST_GLOSS) & chosen, NO_GLOSS, self.tokens), self.phases, self.segments)


class ScoreBatch(NamedTuple):
    glosses: torch.Tensor  # (batch, signs), padded with NO_GLOSS
    gloss_valid: torch.Tensor
    tokens: torch.Tensor  # (batch, frames)
    phases: torch.Tensor
    valid: torch.Tensor

    @classmethod
    def of(cls, scores: Sequence[Score], multiple: int) -> Self:
        """Pad to a common length that is a `multiple`."""
        glosses = [score.glosses() for score in scores]
        signs, frames = max(map(len, glosses)), -(-max(map(len, scores)) // multiple) * multiple
        return cls(
            padded(glosses, signs),
            padded([np.ones(len(row), bool) for row in glosses], signs),
            padded([score.tokens for score in scores], frames),
            padded([score.phases for score in scores], frames),
            padded([np.ones(len(score), bool) for score in scores], frames),
        )
