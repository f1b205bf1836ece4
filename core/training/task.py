"""What the training loop needs from a kind of model."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field
from torch import Tensor, nn

from signstudio.core.clip.clip import Clip
from signstudio.core.corpus.language_codes import SEVERAL_LANGUAGES
from signstudio.core.corpus.store import Corpus, CorpusItem
from signstudio.core.models.header import Header
from signstudio.core.support.config import Config
from signstudio.core.support.errors import InputError


class Plateau(Config):
    """Lowers the learning rate by `factor` once the dev error has not improved for `patience` scorings."""

    patience: int = Field(7, ge=0)
    factor: float = Field(0.7, gt=0, lt=1)
    lowest: float = Field(2e-7, ge=0)


class Training(Config):
    steps: int = Field(6000, ge=1)
    seed: int = Field(0, ge=0)
    splits: tuple[str, ...] = ("train",)
    init: str | None = None  # the model to start from
    language: str | None = None  # of the corpus. It also says which starter is meant

    optimiser: Literal["adamw", "adam"] = "adamw"
    betas: tuple[float, float] = (0.9, 0.98)
    weight_decay: float = Field(0.02, ge=0)
    learning_rate: float = Field(1e-3, gt=0)
    warmup: float = Field(0.03, ge=0)  # a share of the steps up to 1, and a number of steps above that
    plateau: Plateau | None = None  # in place of half a cosine
    averaging: float = Field(0.995, ge=0, lt=1)  # decay of the running average of the weights

    dev_every: int | None = Field(None, ge=1)  # steps; by default a tenth of the run
    dev_items: int = Field(256, ge=1)  # the most dev recordings that are scored
    dev_steps: int = Field(10, ge=1)  # the most sampling steps that they, and the preview, are generated with
    keep_moving: bool = True  # DTW alone prefers a sluggish generator, so scale it by how much too slow that is
    recogniser: str | None = None  # pick the best generator by this model's back-translation, in place of DTW


class Preset(Config):
    training: Training = Training()


class Step(NamedTuple):
    """All of a batch's randomness comes from its number, `rng` and torch's own generator."""

    number: int
    stage: int
    rng: np.random.Generator


class Task:
    network: nn.Module
    header: Header
    stages: tuple[float, ...] = (1.0,)  # each one's share of the steps. The learning rate runs its course in each
    remarks: Sequence[str] = ()  # what the user should know was done with the recordings
    accelerated = True  # whether a GPU would help

    def __init__(self, corpus: Corpus, preset: Preset) -> None:
        training = preset.training
        self.corpus, self.preset, self.items = corpus, preset, corpus.select(*training.splits)
        if not self.items:
            raise InputError(f"{corpus.path}: it has no training clips")
        self.dev_items = [] if "dev" in training.splits else spread(corpus.select("dev"), training.dev_items)

    def language(self, sample: Sequence[Clip], otherwise: str | None = None) -> str | None:
        """The language that the model is of. Recordings of another are refused."""
        language = self.preset.training.language or otherwise or next(filter(None, (c.language for c in sample)), None)
        for clip in sample:
            check_language(clip, language)
        return language

    def begin(self, stage: int) -> None:
        """Freeze what this stage leaves alone."""

    def losses(self, step: Step) -> dict[str, Tensor]:
        """Weighted terms for this process's rows of one batch."""
        raise NotImplementedError

    def dev_error(self, network: nn.Module) -> float | None:
        """Lower is better; None if there is no dev data."""
        raise NotImplementedError

    def finished(self, network: nn.Module) -> nn.Module:
        """The network as it is scored and saved."""
        return network

    def gates(self, network: nn.Module) -> dict[str, float]:
        """The refiner's gates, if they are learned."""
        return {}

    def preview(self, network: nn.Module) -> list[Clip]:
        """What the network makes now, to be looked at."""
        return []


def check_language(clip: Clip, language: str | None) -> None:
    if language not in (None, SEVERAL_LANGUAGES) and clip.language not in (None, language):
        raise InputError(
            f"{clip.name} is in the language {clip.language}, not {language}. "
            f"Name the language with --language, or mix them with --language {SEVERAL_LANGUAGES}"
        )


def spread(items: list[CorpusItem], most: int) -> list[CorpusItem]:
    """No more than `most`, taken evenly."""
    return [items[place] for place in np.linspace(0, len(items), min(most, len(items)), endpoint=False).astype(int)]
