"""All that a checkpoint holds, and its form as named tensors."""

import json
import math
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from signstudio.core.support.errors import InputError
from signstudio.core.training.optimiser import make_optimiser
from signstudio.core.training.task import Training


class Checkpoint(NamedTuple):
    tensors: dict[str, Tensor]
    facts: dict[str, str]


@dataclass
class State:
    network: nn.Module
    average: nn.Module
    optimiser: torch.optim.Optimizer
    step: int = 0
    best_error: float = math.inf
    dev_errors: tuple[float, ...] = ()

    @classmethod
    def start(cls, network: nn.Module, settings: Training) -> Self:
        return cls(network, deepcopy(network).eval().requires_grad_(False), make_optimiser(network, settings))

    @torch.no_grad()
    def update_average(self, decay: float) -> None:
        torch._foreach_lerp_(list(self.average.parameters()), list(self.network.parameters()), 1 - decay)

    def checkpoint(self) -> Checkpoint:
        parts = {"network": self.network.state_dict(), "average": self.average.state_dict()}
        parts |= {str(index): moments for index, moments in self.optimiser.state_dict()["state"].items()}
        tensors = {f"{part}/{name}": tensor for part, named in parts.items() for name, tensor in named.items()}
        facts = {"step": str(self.step), "best": str(self.best_error), "dev_errors": json.dumps(self.dev_errors)}
        return Checkpoint(tensors, facts)

    def restore(self, checkpoint: Checkpoint) -> None:
        parts: dict[str, dict[str, Tensor]] = {}
        for key, tensor in checkpoint.tensors.items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = tensor.clone()
        self.network.load_state_dict(parts.pop("network"))
        self.average.load_state_dict(parts.pop("average"))
        moments = {int(index): named for index, named in parts.items()}
        weights = [weight for group in self.optimiser.param_groups for weight in group["params"]]
        for index, named in moments.items():  # the fused optimiser does not check this, and would crash
            if index >= len(weights) or {named["exp_avg"].shape, named["exp_avg_sq"].shape} != {weights[index].shape}:
                raise InputError("its optimiser's state does not fit its network")
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
        self.step, self.best_error = int(checkpoint.facts["step"]), float(checkpoint.facts["best"])
        self.dev_errors = tuple(json.loads(checkpoint.facts.get("dev_errors", "[]")))
