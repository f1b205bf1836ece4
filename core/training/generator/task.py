"""Trains the generator on a corpus of isolated signs, of sentences, or of both."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import retimed
from signstudio.core.corpus.store import Corpus, Item
from signstudio.core.evaluation.metrics.dtw import pose_dtw
from signstudio.core.evaluation.metrics.language import back_translation_error
from signstudio.core.evaluation.metrics.motion import hand_speeds
from signstudio.core.models.generator.cue import Cue
from signstudio.core.models.generator.generator import Generator
from signstudio.core.models.generator.network import GlossNetwork
from signstudio.core.models.header import Header
from signstudio.core.models.recogniser.recogniser import Recogniser
from signstudio.core.support.errors import InputError
from signstudio.core.training.batches.batches import SAMPLE, Batches, BatchRecipe, vocabulary_of
from signstudio.core.training.batches.composer import Pace
from signstudio.core.training.batches.examples import Recordings
from signstudio.core.training.batches.statistics import typical_lengths, typical_source
from signstudio.core.training.generator.objective import GeneratorPreset, losses
from signstudio.core.training.generator.teaching import free_only, inherit
from signstudio.core.training.task import Step, Task, spread

SLOWEST = 10


class GeneratorTask(Task):
    network: GlossNetwork

    def __init__(self, corpus: Corpus, preset: GeneratorPreset) -> None:
        """With a model to start from, the preset's [model] is set aside for that model's own."""
        super().__init__(corpus, preset)
        training, self.objective = preset.training, preset.objective
        objective, parent = preset.objective, Generator.load(training.init, tuned=False) if training.init else None
        if objective.only_new and (not parent or training.weight_decay):
            raise InputError("only_new needs a model to start from (--init), and a weight_decay of 0")
        self.recogniser = Recogniser.load(training.recogniser) if training.recogniser else None
        config = parent.config if parent else preset.model
        vocabulary = vocabulary_of(corpus, self.items, parent.vocabulary if parent else ())
        sample = [corpus.clip(item) for item in spread(self.items, SAMPLE)]
        lengths = parent.network.bone_lengths.numpy() if parent else typical_lengths(sample)
        body, pace = lengths if objective.one_body else None, Pace(config.rise, config.gap, config.fall)
        self.recordings = Recordings(corpus, vocabulary, config.fps, objective.right_handed, body)
        recipe = BatchRecipe(objective.batch_frames, objective.batch, config.window, pace, objective.compose)
        self.batches = Batches(self.recordings, self.items, recipe, training.seed)
        if not objective.only_new:
            config = config.changed(alignment_head=objective.alignment > 0, **self.batches.pace._asdict())

        earlier = parent.header.trained_on if parent else ()
        self.header = Header(
            kind="generator",
            config=config.model_dump(),
            vocabulary=vocabulary,
            source=parent.header.source if parent else typical_source(sample),
            trained_on=tuple(dict.fromkeys([*earlier, *(item.id for item in self.items)])),
        )
        torch.manual_seed(training.seed)
        self.network = GlossNetwork(config, len(vocabulary))
        if parent:
            inherit(self.network, parent)
        else:
            self._fit_statistics(lengths)
        self.network.log_frames[list(self.batches.log_frames)] = torch.tensor(list(self.batches.log_frames.values()))

    def _fit_statistics(self, lengths: np.ndarray) -> None:
        network = self.network
        network.bone_lengths[:] = torch.from_numpy(lengths)
        signing = [_signing(self.recordings.clip(item)) for item in spread(self.items, SAMPLE)]
        network.standardiser.fit(network.poses(np.concatenate(signing)))
        if network.refiner:
            network.refiner.start_from(network.bone_lengths)

    def begin(self, stage: int) -> None:
        if self.objective.only_new:
            free_only(self.network, list(self.batches.log_frames))

    def losses(self, step: Step) -> dict[str, Tensor]:
        return losses(self.network, self.batches.batch(step), self.objective, step.rng)

    def gates(self, network: nn.Module) -> dict[str, float]:
        assert isinstance(network, GlossNetwork)
        return dict(zip(("length", "angle"), network.refiner.gates().tolist(), strict=True)) if network.refiner else {}

    def dev_error(self, network: nn.Module) -> float | None:
        """DTW between each dev recording and its generated signing, in metres; or the back-translation's error."""
        if not self.dev_items:
            return None
        made, real = self._sign(network, self.dev_items), [self.recordings.clip(item) for item in self.dev_items]
        if self.recogniser:
            by_text = bool(self.recogniser.config.words) and all(clip.text for clip in real)
            return back_translation_error(list(self.recogniser.read_all(made)), real, by_text)
        pairs = [(_signing(a) if b.spans else a.joints, _signing(b)) for a, b in zip(made, real, strict=True)]
        return float(pose_dtw(pairs).mean() * (_slowness(made, real) if self.preset.training.keep_moving else 1))

    def preview(self, network: nn.Module) -> list[Clip]:
        """One sentence as generated, then as recorded."""
        item = (self.dev_items or self.items)[0]
        (made,), real = self._sign(network, [item]), retimed(self.corpus.clip(item), self.recordings.fps)
        return [replace(made, name=f"generated {made.name}"), replace(real, name=f"recorded {item.id}")]

    def _sign(self, network: nn.Module, items: Sequence[Item]) -> list[Clip]:
        assert isinstance(network, GlossNetwork)
        generator = Generator(network, self.header.model_copy(update={"gates": self.gates(network)}), "training")
        sentences = dict.fromkeys(item.glosses for item in items)
        cues = [[Cue(gloss, seed) for gloss in glosses or ["?"]] for seed, glosses in enumerate(sentences)]
        steps = min(generator.config.steps, self.preset.training.dev_steps)
        made = generator.sample(cues, steps=steps, refiner=generator.own_refiner, keep_raw=False, allow_unknown=True)
        signed = dict(zip(sentences, made, strict=True))
        return [signed[item.glosses] for item in items]


def _signing(clip: Clip) -> np.ndarray:
    return clip.joints[clip.spans[0].start : clip.spans[-1].end] if clip.spans else clip.joints


def _slowness(made: Sequence[Clip], real: Sequence[Clip]) -> float:
    """How many times slower than the real ones the wrists or the fingers move; 1 if neither is."""
    return float(np.clip(hand_speeds(real) / (hand_speeds(made) + 1e-9), 1, SLOWEST).max())
