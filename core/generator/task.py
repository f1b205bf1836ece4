"""Trains the generator on sentences composed from isolated signs."""

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from signstudio.core.body.skeleton import LEFT, PARENTS, SIDES
from signstudio.core.cleanup.rest import dominant_side
from signstudio.core.clip import Clip
from signstudio.core.config import Config
from signstudio.core.corpus.store import Corpus
from signstudio.core.diffusion.schedule import TIMESTEPS
from signstudio.core.editing import mirrored, on_body, retimed
from signstudio.core.errors import InputError
from signstudio.core.generator.composer import Composer
from signstudio.core.generator.generator import Generator
from signstudio.core.generator.network import GeneratorConfig, GlossNetwork
from signstudio.core.generator.score import FIRST_GLOSS, ScoreBatch
from signstudio.core.glosses import Vocabulary, gloss_key
from signstudio.core.metrics.dtw import pose_dtw
from signstudio.core.models.header import Header
from signstudio.core.training.losses import differences, emphasis, weighted_mean
from signstudio.core.training.takes import typical_lengths, typical_source
from signstudio.core.training.task import Preset

SHORTEST_WINDOW = 40  # frames
FINGER_BONE = 0.025  # metres
FINGER_JOINTS = [side.root + joint for side in SIDES for joint in range(1, 21)]


class GeneratorObjective(Config):
    batch_frames: int = Field(1200, ge=1)
    gloss_dropout: float = Field(0.12, ge=0, le=1)
    arms: float = Field(5.0, ge=0)
    velocity: float = Field(2.0, ge=0)
    acceleration: float = Field(3.0, ge=0)
    finger_bones: float = Field(0.3, ge=0)  # hand shape lies in each short bone's direction, which positions underrate
    right_handed: bool = True  # mirror left-handed takes, so that the model does not average the two


class GeneratorPreset(Preset):
    model: GeneratorConfig = GeneratorConfig()
    objective: GeneratorObjective = GeneratorObjective()


class GeneratorTask:
    stages = (1.0,)

    def __init__(self, corpus: Corpus, preset: GeneratorPreset) -> None:
        self.preset, config, splits = preset, preset.model, preset.training.splits
        clips = list(corpus.clips(*splits))
        if not clips or any(len(clip.spans) != 1 for clip in clips):
            raise InputError(f"{corpus.path}: the generator needs training clips of one sign each")
        self.vocabulary = Vocabulary(sorted({gloss_key(c.spans[0].label): c.spans[0].label for c in clips}.values()))
        self.lengths = typical_lengths(clips)
        self.header = Header(
            kind="generator",
            config=config.model_dump(),
            vocabulary=self.vocabulary,
            source=typical_source(clips),
            trained_on=tuple(item.id for item in corpus.select(*splits)),
        )
        places = self.vocabulary.places(clip.spans[0].label for clip in clips)
        self.composer = Composer(
            config, [(FIRST_GLOSS + p, self._ready(c)) for p, c in zip(places, clips, strict=True)]
        )
        dev = [] if "dev" in splits else corpus.clips("dev")
        self.dev = [self._ready(clip) for clip in dev if clip.spans[0].label in self.vocabulary]

        torch.manual_seed(preset.training.seed)
        self.network = GlossNetwork(config, len(self.vocabulary))
        self._fit_statistics()

    def _ready(self, clip: Clip) -> Clip:
        if self.preset.objective.right_handed and dominant_side(clip.joints) == LEFT:
            clip = mirrored(clip)
        return on_body(retimed(clip, self.preset.model.fps), self.lengths)

    def _fit_statistics(self) -> None:
        takes = self.composer.takes
        self.network.bone_lengths[:] = torch.from_numpy(self.lengths)
        self.network.standardiser.fit(np.concatenate([take.sign[:, 0] for word in takes.values() for take in word]))
        for token, word in takes.items():
            lengths = np.log([len(take.sign) for take in word])
            self.network.log_frames[token] = torch.tensor([lengths.mean(), lengths.std()])

    def losses(self, stage: int, rng: np.random.Generator) -> dict[str, Tensor]:
        config, objective = self.preset.model, self.preset.objective
        frames = int(rng.integers(min(SHORTEST_WINDOW, config.window), config.window + 1))
        scores, arrays = zip(
            *(self.composer.window(frames, rng) for _ in range(max(1, objective.batch_frames // frames))), strict=True
        )
        dropped = [score.without_glosses() if rng.random() < objective.gloss_dropout else score for score in scores]
        batch = ScoreBatch.of(dropped, config.stride)
        stacked = np.pad(np.stack(arrays), [(0, 0), (0, -frames % config.stride), (0, 0), (0, 0), (0, 0)])
        clean = self.network.standardiser(stacked[:, :, 0])
        weights = torch.from_numpy(stacked[:, :, 1]).flatten(2) * emphasis(objective.arms)

        # One timestep from each equal slice of the schedule steadies the gradient.
        t = ((torch.randperm(len(clean)) + torch.rand(len(clean))) / len(clean) * TIMESTEPS).floor() + 1
        noisy = config.schedule.corrupt(clean, t, torch.randn_like(clean)) * batch.valid[..., None]
        error = self.network(noisy, t, self.network.condition(batch)) - clean
        velocity, velocity_weights = differences(error, weights)
        acceleration, acceleration_weights = differences(velocity, velocity_weights)
        metres = error.unflatten(-1, (50, 3)) * self.network.standardiser.spread
        bones = ((metres - metres[:, :, PARENTS])[:, :, FINGER_JOINTS] / FINGER_BONE).flatten(2)
        bone_weights = weights.unflatten(-1, (50, 3))[:, :, FINGER_JOINTS].flatten(2)
        return {
            "finger_bones": objective.finger_bones * weighted_mean(bones.square(), bone_weights),
            "diffusion": weighted_mean(error.square(), weights),
            "velocity": objective.velocity * weighted_mean(velocity.square(), velocity_weights),
            "acceleration": objective.acceleration * weighted_mean(acceleration.square(), acceleration_weights),
        }

    def dev_error(self, network: nn.Module) -> float | None:
        """DTW between each dev recording and its generated sign, in metres."""
        if not self.dev:
            return None
        assert isinstance(network, GlossNetwork)
        labels = sorted({clip.spans[0].label for clip in self.dev})
        generated = dict(zip(labels, Generator(network, self.header).sample([label] for label in labels), strict=True))
        return float(np.mean([pose_dtw(_sign(generated[clip.spans[0].label]), _sign(clip)) for clip in self.dev]))


def _sign(clip: Clip) -> np.ndarray:
    return clip.joints[clip.spans[0].start : clip.spans[0].end]
