"""Signs sentences of glosses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import torch

from signstudio.core.body.limits import Limits
from signstudio.core.body.refine import refine
from signstudio.core.clip import Clip, Span
from signstudio.core.diffusion.sampler import check_sampling, ddim, last
from signstudio.core.errors import InputError, blame
from signstudio.core.generator.cue import Cue
from signstudio.core.generator.network import GeneratorConfig, GlossNetwork
from signstudio.core.generator.score import FIRST_GLOSS
from signstudio.core.generator.timeline import plan
from signstudio.core.generator.windows import WindowedDenoiser
from signstudio.core.glosses import Vocabulary
from signstudio.core.models.features import attach_hands
from signstudio.core.models.header import Header, locate, read_header
from signstudio.core.models.weights import load_weights

MAX_GLOSSES = 2000
MAX_OMEGA = 20
SENTENCES_AT_ONCE = 64

Glosses = str | Sequence[str | Cue]


class Generator:
    def __init__(self, network: GlossNetwork, header: Header, name: str = "starter") -> None:
        self.network, self.header, self.name = network, header, name
        self.config = network.config
        self.vocabulary = Vocabulary(header.vocabulary)

    @classmethod
    def load(cls, path: str | Path | None = None) -> Self:
        """A model file or a run folder; the starter if none is given."""
        file = locate(path, "generator")
        header = read_header(file, "generator")
        with blame(file):
            network = GlossNetwork(GeneratorConfig(**header.config), len(header.vocabulary))
            load_weights(file, network)
        return cls(network, header, "starter" if path is None else str(path))

    def generate(
        self,
        glosses: Glosses,
        omega: float | None = None,
        steps: int | None = None,
        seed: int = 0,
        frames: int | None = None,
        refiner: str = "exact",
        gate_length: float = 1.0,
        gate_angle: float = 1.0,
        limits: Limits | str | Path = "paper",
    ) -> Clip:
        """Sign one sentence. `omega` and `steps` default to the model's, and `frames` to its predicted length."""
        return refine(
            next(self.sample([glosses], omega, steps, seed, frames)), refiner, gate_length, gate_angle, limits
        )

    def sample(
        self,
        sentences: Iterable[Glosses],
        omega: float | None = None,
        steps: int | None = None,
        seed: int = 0,
        frames: int | None = None,
    ) -> Iterator[Clip]:
        """The network's own output for many sentences, in batches."""
        omega = self.config.omega if omega is None else omega
        steps = self.config.steps if steps is None else steps
        check_sampling(steps, seed)
        if not 0 <= omega <= MAX_OMEGA:
            raise InputError(f"omega goes from 0 to {MAX_OMEGA}, not {omega:g}")
        settings = {
            "model": self.name,
            "omega": omega,
            "steps": steps,
            "seed": seed,
            "frames": frames,
            "refiner": "off",
        }
        remaining = map(_cues, sentences)
        while batch := list(islice(remaining, SENTENCES_AT_ONCE)):
            places = [self.vocabulary.places(cue.gloss for cue in cues) for cues in batch]
            timelines = [
                plan(self.network, cues, [FIRST_GLOSS + place for place in found], seed, frames)
                for cues, found in zip(batch, places, strict=True)
            ]
            with torch.inference_mode():
                denoise = WindowedDenoiser(self.network, [timeline.score for timeline in timelines], omega)
                noise = torch.from_numpy(np.concatenate([timeline.noise for timeline in timelines]))[None]
                features = last(ddim(denoise, noise, self.config.schedule, steps), steps, "Signing")
                joints = attach_hands(self.network.standardiser.restore(features[0]).numpy())
            ends = np.cumsum([len(timeline.score) for timeline in timelines])
            for cues, found, timeline, part in zip(batch, places, timelines, np.split(joints, ends[:-1]), strict=True):
                labels = [self.vocabulary[place] for place in found]
                yield Clip(
                    part,
                    self.config.fps,
                    tuple(
                        Span(label, *edges, "generated") for label, edges in zip(labels, timeline.signs, strict=True)
                    ),
                    name=" ".join(labels),
                    lengths=self.network.bone_lengths.numpy().copy(),
                    source=self.header.source,
                    settings=settings | {"glosses": [_describe(cue) for cue in cues]},
                )


def _cues(glosses: Glosses) -> list[Cue]:
    words = glosses.split() if isinstance(glosses, str) else glosses
    if not words:
        raise InputError("there are no glosses to sign")
    if len(words) > MAX_GLOSSES:
        raise InputError(f"a sentence has {MAX_GLOSSES:,} glosses at most, not {len(words):,}")
    return [Cue(word) if isinstance(word, str) else word for word in words]


def _describe(cue: Cue) -> object:
    return cue.gloss if cue == Cue(cue.gloss) else asdict(cue)
