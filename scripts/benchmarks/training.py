"""Training on a made-up corpus of PHOENIX14T's size and shape."""

from argparse import Namespace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from benchmarks.clock import row, seconds
from benchmarks.made_up import SENTENCES, corpus

from signstudio.core.models.devices import best_device
from signstudio.core.training.generator.objective import losses
from signstudio.core.training.loop import train
from signstudio.core.training.start import make_task

STEPS = {"cpu": (2, 5), "cuda": (40, 100), "mps": (10, 25)}  # of the plain loop, and of ours


def run(folder: Path, given: Namespace) -> None:
    task, rng = make_task("generator", corpus(folder / "corpus.h5", SENTENCES), "paper"), np.random.default_rng(0)
    plain_steps, our_steps = STEPS[best_device().type]
    optimiser = torch.optim.Adam(task.network.to(best_device()).parameters(), 1e-4)
    warming, drawn = rng.choice(SENTENCES, (1, 8)), rng.choice(SENTENCES, (plain_steps, 64))

    def plain_loop(drawn: np.ndarray) -> None:
        for places in drawn:
            examples = [task.batches.example(task.items[place]) for place in places]
            optimiser.zero_grad()
            loss = sum(losses(task.network, examples, task.objective, rng).values())
            loss.backward()
            torch.nn.utils.clip_grad_norm_(task.network.parameters(), 1.0)
            optimiser.step()
            loss.item()

    plain_loop(warming)
    plain = sum(task.items[place].frames for place in drawn.ravel()) / seconds(lambda: plain_loop(drawn))
    row("`paper`, a plain float32 loop over random batches of 64", f"{plain:.0f} real frames a second")
    steps = train(task, folder / "run")
    next(steps)
    frames = sum(task.items[place].frames for step in range(our_steps) for place in task.batches.buckets[1 + step])
    ours = frames / seconds(lambda: list(islice(steps, our_steps)))
    row("`paper`, the training loop", f"{ours:.0f} real frames a second, {ours / plain:.3g}×", "2×")
