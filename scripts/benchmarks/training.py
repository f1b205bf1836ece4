"""Training on a made-up corpus of PHOENIX14T's size and shape."""

import json
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import h5py
import numpy as np
import torch
from benchmarks.clock import command, row, seconds, spelled

from signstudio.core import Generator
from signstudio.core.corpus.store import FORMAT_VERSION, Item
from signstudio.core.formats.hdf5 import start_file
from signstudio.core.generator.objective import losses
from signstudio.core.training.loop import train
from signstudio.core.training.start import make_task

SENTENCES, GLOSSES = 7096, 1066
MEAN_FRAMES, DEVIATION = 117, 50  # the mean is PHOENIX14T's; the gamma distribution around it is our assumption
PLAIN_STEPS, OUR_STEPS = 2, 5


def synthesise(path: Path, sentences: int) -> Path:
    rng, generator, items = np.random.default_rng(0), Generator.load(), []
    signing = generator.generate(generator.vocabulary[:30]).joints
    lengths = rng.gamma((MEAN_FRAMES / DEVIATION) ** 2, DEVIATION**2 / MEAN_FRAMES, sentences).clip(16, 475).astype(int)
    with h5py.File(path, "w") as file:
        start_file(file)
        for number, frames in enumerate(lengths.tolist()):
            glosses = tuple(f"G{gloss}" for gloss in rng.integers(GLOSSES, size=max(2, frames // 15)))
            group = file["clips"].create_group(str(number))
            group["joints"] = signing[rng.integers(len(signing) - frames) :][:frames]
            group.attrs.update(fps=25.0, about=json.dumps({"glosses": glosses}))
            items.append(asdict(Item(str(number), glosses, frames, split="train")))
        file["corpus"] = json.dumps({"format_version": FORMAT_VERSION, "items": items})
    return path


def speed(folder: Path) -> None:
    task, rng = make_task("generator", synthesise(folder / "corpus.h5", SENTENCES), "paper"), np.random.default_rng(0)
    optimiser, drawn = torch.optim.Adam(task.network.parameters(), 1e-4), rng.choice(SENTENCES, (PLAIN_STEPS, 64))

    def plain_loop() -> None:
        for places in drawn:
            examples = [task.lessons.example(task.items[place]) for place in places]
            optimiser.zero_grad()
            sum(losses(task.network, examples, task.objective, rng).values()).backward()
            torch.nn.utils.clip_grad_norm_(task.network.parameters(), 1.0)
            optimiser.step()

    plain = sum(task.items[place].frames for place in drawn.ravel()) / seconds(plain_loop)
    row("`paper`, a plain float32 loop over random batches of 64", f"{plain:.0f} real frames a second")
    steps = train(task, folder / "run")
    frames = sum(task.items[place].frames for step in range(OUR_STEPS) for place in task.lessons.batches[step])
    ours = frames / seconds(lambda: list(islice(steps, OUR_STEPS)))
    row("`paper`, the training loop", f"{ours:.0f} real frames a second, {ours / plain:.3g}×", "2×")


def memory(folder: Path) -> None:
    for sentences in (SENTENCES, 10 * SENTENCES):
        corpus, peaks = synthesise(folder / "corpus.h5", sentences), []
        words = "train", "generator", corpus, "-o", folder / str(sentences), "--preset", "paper-small", "--steps", 100
        time = seconds(lambda words=words, peaks=peaks: peaks.append(command(*words)))
        name = f"100 steps of `paper-small` on {sentences:,} sentences, {corpus.stat().st_size / 1e9:.1f} GB"
        row(name, f"{peaks[0]:.0f} MB, {spelled(time)}", "flat")
