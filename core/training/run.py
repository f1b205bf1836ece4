"""A run folder: the configuration, a metrics log, the best and the latest model, and the checkpoint."""

import json
import math
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import nn

from signstudio.core.atomic import replacing
from signstudio.core.errors import InputError, blame, check_version
from signstudio.core.models.weights import save_model, write_tensors
from signstudio.core.training.task import Task

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Progress:
    step: int
    losses: dict[str, float]
    dev_error: float | None


@dataclass
class State:
    """All that a checkpoint holds."""

    network: nn.Module
    average: nn.Module
    optimiser: torch.optim.Optimizer
    step: int = 0
    best_error: float = math.inf


def stored_preset(folder: Path, kind: str) -> dict | None:
    """The preset that a run was started with, if it has been started."""
    path = folder / "config.json"
    if not path.exists():
        return None
    with blame(path, KeyError, TypeError):
        stored = json.loads(path.read_text(encoding="utf-8"))
        check_version(stored["format_version"], FORMAT_VERSION)
        if stored["kind"] != kind:
            raise InputError(f"this run trains a {stored['kind']} model")
        return dict(stored["preset"])


class Run:
    def __init__(self, folder: Path, task: Task, state: State, resume: bool) -> None:
        self.folder, self.task, self.state = folder, task, state
        self.checkpoint, self.metrics = folder / "checkpoint.safetensors", folder / "metrics.jsonl"
        # A run may be resumed with more steps, but not with other data or settings.
        settings = task.preset.model_dump_json(exclude={"training": {"steps"}})
        self.identity = sha256(json.dumps([settings, task.header.trained_on]).encode()).hexdigest()
        if resume and self.checkpoint.exists():
            self._restore()
        elif not (resume and (folder / "config.json").exists()) and any(folder.glob("[!.]*")):
            raise InputError(f"{folder}: the folder is not empty; resume its run if it holds one, or name another")
        with blame(folder):
            folder.mkdir(parents=True, exist_ok=True)
            stored = {"format_version": FORMAT_VERSION, "kind": task.header.kind, "preset": task.preset.model_dump()}
            with replacing(folder / "config.json") as scratch:
                scratch.write_text(json.dumps(stored, indent=2), encoding="utf-8")
            self._rewind_log()

    def log(self, progress: Progress) -> None:
        with blame(self.metrics), self.metrics.open("a", encoding="utf-8") as file:
            file.write(json.dumps(asdict(progress)) + "\n")

    def save_models(self, dev_error: float | None) -> None:
        """Without dev data, the latest model counts as the best."""
        header = self.task.header.model_copy(update={"step": self.state.step})
        save_model(self.folder / "latest.safetensors", self.state.average, header)
        if dev_error is None or dev_error < self.state.best_error:
            save_model(self.folder / "best.safetensors", self.state.average, header)
            self.state.best_error = math.inf if dev_error is None else dev_error

    def save_checkpoint(self) -> None:
        state = self.state
        parts = {"network": state.network.state_dict(), "average": state.average.state_dict()}
        parts |= {str(index): moments for index, moments in state.optimiser.state_dict()["state"].items()}
        tensors = {f"{part}/{name}": tensor for part, named in parts.items() for name, tensor in named.items()}
        facts = {
            "format_version": FORMAT_VERSION,
            "identity": self.identity,
            "step": state.step,
            "best": state.best_error,
        }
        write_tensors(self.checkpoint, tensors, {name: str(value) for name, value in facts.items()})

    def _restore(self) -> None:
        state = self.state
        with blame(self.checkpoint, SafetensorError, KeyError, RuntimeError):
            with safe_open(self.checkpoint, "pt") as file:
                facts = file.metadata()
            check_version(int(facts["format_version"]), FORMAT_VERSION)
            if facts["identity"] != self.identity:
                raise InputError("it was trained on other recordings or with other settings, so it cannot be resumed")
            parts: dict[str, dict[str, torch.Tensor]] = {}
            for key, tensor in load_file(self.checkpoint).items():
                part, name = key.split("/")
                parts.setdefault(part, {})[name] = tensor.clone()
            state.network.load_state_dict(parts.pop("network"))
            state.average.load_state_dict(parts.pop("average"))
            moments = {int(index): named for index, named in parts.items()}
            state.optimiser.load_state_dict(state.optimiser.state_dict() | {"state": moments})
            state.step, state.best_error = int(facts["step"]), float(facts["best"])

    def _rewind_log(self) -> None:
        """Drop what was logged after the checkpoint, since those steps will be taken again."""
        lines = self.metrics.read_text(encoding="utf-8").splitlines(keepends=True) if self.metrics.exists() else []
        kept = [line for line in lines if line.endswith("\n") and json.loads(line)["step"] <= self.state.step]
        with replacing(self.metrics) as scratch:
            scratch.write_text("".join(kept), encoding="utf-8")
