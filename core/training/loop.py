"""The training loop. Every step draws its randomness from the seed and its own number, so a run resumes exactly."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from signstudio.core.models.devices import SMALL, best_device, bfloat16_is_faster, size_of, use_bfloat16
from signstudio.core.support.errors import InputError, blame
from signstudio.core.training import distributed
from signstudio.core.training.optimiser import learning_rate
from signstudio.core.training.run import Run
from signstudio.core.training.state import State
from signstudio.core.training.status import Progress
from signstudio.core.training.task import Step, Task

CHECKPOINTS = 10  # at least, in a run
CHECKPOINT_SECONDS = 300
LOG_EVERY = 20
LONGEST_GRADIENT = 1.0


def train(task: Task, folder: Path, resume: bool = False) -> Iterator[Progress]:
    """Train into a run folder, yielding after every step."""
    device, run = best_device() if task.accelerated else torch.device("cpu"), Run(folder, task)
    with distributed.joined(device), ExitStack() as stack:
        distributed.by_leader(lambda: stack.enter_context(run.held(resume)))
        if not task.stages:
            yield distributed.by_leader(run.save_finished)
            return
        trainer = Trainer(task, run, device)
        if checkpoint := distributed.by_leader(run.begin):
            with blame(run.checkpoint, KeyError, RuntimeError):
                trainer.state.restore(checkpoint)
        del checkpoint
        state, stopped = trainer.state, False
        while state.step < task.preset.training.steps and not stopped:
            with _repeatable(device):
                progress = trainer.step()
                progress, state.dev_errors, stopped = distributed.by_leader(lambda done=progress: trainer.record(done))  # type: ignore[misc]
            yield progress


class Trainer:
    def __init__(self, task: Task, run: Run, device: torch.device) -> None:
        self.task, self.run, self.settings = task, run, task.preset.training
        self.state = State.start(task.network.to(device), self.settings)
        if size_of(task.network) > SMALL and bfloat16_is_faster(device):
            use_bfloat16(task.network)
        self.stage, self.saved_at = -1, time.monotonic()

    def step(self) -> Progress:
        state, settings = self.state, self.settings
        stage, done, total = _place(state.step, settings.steps, self.task.stages)
        if stage != self.stage:
            self._begin(stage)
        for group in state.optimiser.param_groups:
            group["lr"] = learning_rate(done, total, state.dev_errors, settings)
        rng = np.random.default_rng([settings.seed, state.step])
        torch.manual_seed(int(rng.integers(2**63)))
        losses = self.objective(Step(state.step, stage, rng))
        terms = torch.stack(list(losses.values()))
        state.optimiser.zero_grad()
        terms.sum().backward()
        size = nn.utils.clip_grad_norm_(state.network.parameters(), LONGEST_GRADIENT)
        *values, gradient = distributed.average(torch.cat([terms, size[None]])).tolist()
        if not np.isfinite([*values, gradient]).all():
            raise InputError(
                f"{self.run.folder}: the loss stopped being finite at step {state.step + 1}. "
                "The last checkpoint is whole; start again with a lower learning rate"
            )
        state.optimiser.step()
        state.step += 1
        state.update_average(min(settings.averaging, done / (done + 9)))
        return Progress(state.step, dict(zip(losses, values, strict=True)), None, self.task.gates(state.network))

    def record(self, progress: Progress) -> tuple[Progress, tuple[float, ...], bool]:
        """Score and save if that is due. Returns the progress with its score, all scores, and whether to stop.

        The checkpoint is written last, so a run that is killed here writes everything else again.
        """
        state, run, stopping = self.state, self.run, self.run.should_stop()
        tenth, last = max(self.settings.steps // CHECKPOINTS, 1), state.step == self.settings.steps
        usable = self.stage == len(self.task.stages) - 1
        scored = usable and (last or state.step % (self.settings.dev_every or tenth) == 0)
        overdue = time.monotonic() - self.saved_at > CHECKPOINT_SECONDS
        saved = last or stopping or state.step % tenth == 0 or overdue
        model = self.task.finished(state.average) if scored or saved else state.average
        if scored and (error := self.task.dev_error(model)) is not None:
            progress, state.dev_errors = replace(progress, dev_error=error), (*state.dev_errors, error)
            if error <= state.best_error:
                run.save_model("best", model, state.step)
                state.best_error = error
        if scored or stopping or state.step % tenth == 0 or state.step % LOG_EVERY == 0:
            run.log(progress)
        if saved:
            self.saved_at = time.monotonic()
            if usable:  # until there is a score, the latest model counts as the best
                for name in ["latest"] if np.isfinite(state.best_error) else ["latest", "best"]:
                    run.save_model(name, model, state.step)
                run.save_preview(model)
            run.save_checkpoint(state.checkpoint())
        return progress, state.dev_errors, stopping

    def _begin(self, stage: int) -> None:
        self.stage = stage
        self.task.begin(stage)
        self.objective: nn.Module = _Objective(self.task)
        if distributed.size() > 1:
            self.objective = DistributedDataParallel(self.objective, find_unused_parameters=True)


class _Objective(nn.Module):
    """A task's losses as one module, which is what DistributedDataParallel wraps."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.network, self.task = task.network, task

    def forward(self, step: Step) -> dict[str, Tensor]:
        return self.task.losses(step)


@contextmanager
def _repeatable(device: torch.device) -> Iterator[None]:
    """Otherwise threads add up a gradient in whatever order they finish. MPS offers no such choice."""
    before = torch.are_deterministic_algorithms_enabled()
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    torch.use_deterministic_algorithms(before or device.type != "mps")
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before)


def _place(step: int, steps: int, stages: tuple[float, ...]) -> tuple[int, int, int]:
    """The stage that a step is in, the steps already done in it, and its length."""
    edges = [0, *(int(share * steps) for share in np.cumsum(stages)[:-1]), steps]
    stage = int(np.searchsorted(edges, step, side="right")) - 1
    return stage, step - edges[stage], edges[stage + 1] - edges[stage]
