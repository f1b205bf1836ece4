"""Sampling and drawing on a GPU, beside the paper's recipe on the same card. `training` uses a GPU by itself."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import torch
from benchmarks import made_up
from benchmarks.clock import row, timed
from benchmarks.generation import FRAMES, as_written, sign, unfitted

from signstudio.core import Generator, Shot, load_avatar, refine, save
from signstudio.core.models.devices import best_device, settle
from signstudio.core.scene.drawing import renderer

LISTED = 200


def run(folder: Path, given: Namespace) -> None:
    if not torch.cuda.is_available():
        row("this machine has no CUDA GPU", "")
        return
    paper = Generator.load(given.paper[0], tuned=False) if given.paper else unfitted()
    paper.network.to(best_device())
    name = f"baseline: the paper's recipe as written, 120 frames, on one {torch.cuda.get_device_name()}"
    baseline = timed(name, lambda: as_written(paper.network), 5)
    exact = sign(paper, 50)
    settle(paper.network)
    timed("`paper`, 50 steps", lambda: sign(paper, 50), 5, "2×", baseline)
    if given.paper:
        apart = 1000 * np.linalg.norm(sign(paper, 50) - exact, axis=-1).mean()
        row("its joints in bfloat16, from those in float32", f"{apart:.2g} mm", "2 mm")
    lines = [paper.vocabulary[:3]] * LISTED
    options = {"steps": 50, "frames": FRAMES, "refiner": "paper", "keep_raw": False}
    timed(f"{LISTED} such sentences in batches", lambda: list(paper.sample(lines, **options)), 1, "", LISTED * baseline)

    if not renderer().software:
        clip, shot = refine(made_up.signing(1500)), Shot(avatar=load_avatar("human"), width=1280, height=720)
        timed("write a minute of the human at 720p", lambda: save(folder / "a.mp4", clip, shot=shot), 1, "60 s")
