"""Training on a made-up corpus of PHOENIX14T's size and shape."""

from argparse import Namespace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from benchmarks.clock import row, seconds
from benchmarks.made_up import SENTENCES, corpus

from signstudio.core.training.generator.objective import losses
from signstudio.core.training.loop import train
from signstudio.core.training.start import make_task

PLAIN_STEPS, OUR_STEPS = 2, 5


def run(folder: Path, given: Namespace) -> None:
    task, rng = make_task("generator", corpus(folder / "corpus.h5", SENTENCES), "paper"), np.random.default_rng(0)
    optimiser, drawn = torch.optim.Adam(task.network.parameters(), 1e-4), rng.choice(SENTENCES, (PLAIN_STEPS, 64))

    def plain_loop() -> None:
        for places in drawn:
            examples = [task.batches.example(task.items[place]) for place in places]
            optimiser.zero_grad()
            sum(losses(task.network, examples, task.objective, rng).values()).backward()
            torch.nn.utils.clip_grad_norm_(task.network.parameters(), 1.0)
            optimiser.step()

    plain = sum(task.items[place].frames for place in drawn.ravel()) / seconds(plain_loop)
    row("`paper`, a plain float32 loop over random batches of 64", f"{plain:.0f} real frames a second")
    steps = train(task, folder / "run")
    frames = sum(task.items[place].frames for step in range(OUR_STEPS) for place in task.batches.buckets[step])
    ours = frames / seconds(lambda: list(islice(steps, OUR_STEPS)))
    row("`paper`, the training loop", f"{ours:.0f} real frames a second, {ours / plain:.3g}×", "2×")
