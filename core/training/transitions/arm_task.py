"""Trains the starter's transitions network on gaps in real signs, between signs, and in imitated fluent signing."""

from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from signstudio.core.body.skeleton import MIRRORED
from signstudio.core.clip.clip import Clip
from signstudio.core.corpus.store import Corpus
from signstudio.core.models.transitions.arm_network import (
    ARM,
    ArmConfig,
    ArmNetwork,
    Condition,
    Trust,
    even_phases,
    split_arms,
)
from signstudio.core.samplers.schedule import TIMESTEPS
from signstudio.core.training import distributed
from signstudio.core.training.losses import weighted_mean
from signstudio.core.training.task import Preset
from signstudio.core.training.transitions.distortions import another_signer, another_world
from signstudio.core.training.transitions.task import TransitionObjective, TransitionTask

LONGEST_GAP = 40
CHAINS = 600  # imitated sentences
IN_SIGN, FLUENT, JOIN = range(3)  # the kinds of example
RESTING = -0.4  # metres above the neck: an arm whose wrist stays below this has little to teach
RESTING_KEPT = 0.15  # share of such arms that are trained on


class ArmObjective(TransitionObjective):
    pretraining: float = Field(0.05, gt=0, lt=1)
    batch: int = Field(96, ge=1)  # gaps
    joins: float = Field(0.1, ge=0, le=0.5)  # share of them that lie between two different signs
    fluent: float = Field(0.2, ge=0, le=0.5)  # share that imitate fluent, roughly tracked signing from elsewhere
    tempo: float = Field(0.3, ge=0)  # the log of the speed of replay is within this of 0
    backwards: float = Field(0.25, ge=0, le=1)
    distortion: float = Field(1.0, ge=0, le=3)  # scales the random changes to each body
    first_step: float = Field(0.9, ge=0, le=1)  # share that are at the timestep where sampling starts
    latent: float = Field(0.02, ge=0)
    wrists: float = Field(0.4, ge=0)  # weight of a wrist beside a whole hand
    depth: float = Field(0.4, ge=0)  # weight of z, which was estimated rather than seen


class ArmPreset(Preset):
    model: ArmConfig = ArmConfig()
    objective: ArmObjective = ArmObjective()


class Batch(NamedTuple):
    condition: Condition
    truth: Tensor  # (arms, phases, joints, 3)
    weights: Tensor  # (arms, phases, joints)


class ArmTask(TransitionTask):
    network: ArmNetwork
    accelerated = False  # making its examples takes longer than learning from them

    def __init__(self, corpus: Corpus, preset: ArmPreset) -> None:
        super().__init__(corpus, preset, preset.model, preset.objective)
        self.objective, self.network = preset.objective, ArmNetwork(preset.model)
        body = preset.objective.wrists * torch.tensor([0.1, 0.3, 1, 0.05, 0.05, 0])
        self.emphasis = torch.cat([body, torch.full((21,), 1 / 21)])

    def read_shard(self, shard: int) -> list[Clip]:
        clips = super().read_shard(shard)
        self.chains = self.replay.chained(min(len(clips), CHAINS), np.random.default_rng(self.preset.training.seed))
        return clips

    def reconstruction(self, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        batch = self._batch(rng)
        latent = self.network.encode(batch.truth, batch.condition)
        return self._pose_error(latent, Trust.default(len(latent)), batch, 1), latent

    def denoising(self, rng: np.random.Generator) -> dict[str, Tensor]:
        network, batch, objective = self.network, self._batch(rng), self.objective
        latent = network.encode(batch.truth, batch.condition)
        t = torch.randint(1, TIMESTEPS + 1, (len(latent),))
        t[torch.rand(len(t)) < objective.first_step] = network.config.start
        noisy = network.config.schedule.corrupt(latent[:, None], t, torch.randn_like(latent[:, None]))[:, 0]
        predicted, trust = network(noisy, t, batch.condition)
        return {
            "latent": objective.latent * (predicted - latent).abs().mean(),
            "pose": self._pose_error(predicted, trust, batch, 2),
        }

    def _pose_error(self, latent: Tensor, trust: Trust, batch: Batch, order: int) -> Tensor:
        """In shares of the error that is usual for each gap's length, so that long gaps do not drown short ones."""
        span = batch.condition.span
        arms = self.network.decode(latent, trust, batch.condition, even_phases() * span[:, 0, 0], "linear")
        error = (arms - batch.truth) * torch.tensor([1, 1, self.objective.depth]) / (0.002 * (span + 4))
        return weighted_mean(torch.linalg.vector_norm(error, order, dim=-1), batch.weights * self.emphasis)

    def _batch(self, rng: np.random.Generator) -> Batch:
        objective, sides = self.objective, self.network.config.context
        joins, fluent = (round(share * objective.batch) for share in (objective.joins, objective.fluent))
        kinds = np.repeat([IN_SIGN, FLUENT, JOIN], [objective.batch - joins - fluent, fluent, joins])
        ways = self.chains.stretches[rng.integers(len(self.chains.stretches), size=joins)]
        usual, any_length = rng.triangular(3, 10, 26, len(kinds)), rng.uniform(2, LONGEST_GAP + 1, len(kinds))
        span = np.where(rng.random(len(kinds)) < 0.75, usual, any_length)[:, None]
        tempo = np.exp(rng.uniform(-objective.tempo, objective.tempo, span.shape))
        span[kinds == JOIN, 0] = np.diff(ways[:, :2])[:, 0] / tempo[kinds == JOIN, 0]
        tempo[kinds == FLUENT] *= rng.uniform(1, 2.2, (fluent, 1))
        tempo[rng.random(len(kinds)) < objective.backwards] *= -1
        # Each example is the context before, the context after, then the gap's phases, as offsets from its middle.
        outward = span / 2 + np.arange(sides)
        offsets = tempo * np.hstack([-outward[:, ::-1], outward, (even_phases().numpy() - 0.5) * span])
        cuts = [
            self.replay.around(offsets[kinds == IN_SIGN], 2, rng),
            self.chains.around(offsets[kinds == FLUENT], 15, rng),
            self.chains.at(ways, ways[:, :2].mean(axis=1, keepdims=True) + offsets[kinds == JOIN]),
        ]
        poses, weights = (np.concatenate(parts) for parts in zip(*cuts, strict=True))
        arms = split_arms(poses)
        weights = np.stack([weights[:, 2 * sides :, ARM], weights[:, 2 * sides :, MIRRORED][..., ARM]], axis=1)
        kept = (arms[:, :, 2, 1].max(axis=1) > RESTING) | (rng.random(len(arms)) < RESTING_KEPT)
        kept[0] = True
        arms, foreign = another_signer(arms[kept], objective.distortion, rng), (kinds == FLUENT).repeat(2)[kept]
        arms[foreign] = another_world(arms[foreign], (offsets / tempo).repeat(2, axis=0)[kept][foreign], rng)
        rows = distributed.my_rows(len(arms))
        varied, spans = torch.from_numpy(arms[rows]), torch.from_numpy(span.repeat(2)[kept][rows]).float()
        condition = self.network.condition(varied[:, : 2 * sides], spans)
        return Batch(condition, varied[:, 2 * sides :], torch.from_numpy(weights).flatten(0, 1)[kept][rows])
