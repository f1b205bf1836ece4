"""Sign-D2C's two ablations, masking ratio and padding, under both of its protocols. It resumes where it stopped."""

import argparse
from collections import deque
from functools import partial
from pathlib import Path

import numpy as np

from signstudio.core.corpus.store import Corpus
from signstudio.core.metrics.dtw import pose_dtw
from signstudio.core.metrics.gaps import Filler, Trial, gap_errors, linear, periodic_blocks, spline
from signstudio.core.training.loop import train
from signstudio.core.training.start import read_preset
from signstudio.core.transitions.inbetweener import Inbetweener
from signstudio.core.transitions.padding import PADDINGS
from signstudio.core.transitions.sign_d2c_task import SignD2CTask

RATIOS, CHOSEN_RATIO = (0.1, 0.3, 0.5), 0.3
PROTOCOLS = ((20, 10), (10, 20))  # frames observed, frames predicted


def cells(fill: Filler, trials: list[Trial]) -> list[float]:
    """Centimetres: DTW over the whole clip, then wrist and finger error in the hidden frames."""
    filled = [fill(clip.joints * ~hidden[:, None, None], hidden) for clip, hidden in trials]
    dtw = np.mean([pose_dtw(joints, clip.joints) for joints, (clip, _) in zip(filled, trials, strict=True)])
    made = iter(filled)
    return [100 * dtw, *100 * gap_errors(lambda *_: next(made), trials)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/transition-ablations"))
    parser.add_argument("--preset", default="paper-small")
    parser.add_argument("--split", default="dev")
    arguments = parser.parse_args()
    preset, models = read_preset("transitions", arguments.preset), {}
    with Corpus(arguments.corpus) as corpus:
        for ratio in RATIOS:
            run = arguments.output / f"ratio-{ratio}"
            task = SignD2CTask(corpus, preset.changed(objective=preset.objective.changed(mask_ratio=ratio)))
            deque(train(task, run, resume=True), maxlen=0)
            models[ratio] = Inbetweener.load(run)
        clips = list(corpus.clips(arguments.split))

    rows: dict[str, Filler] = {"linear interpolation": linear, "cubic spline": spline}
    rows |= {f"r = {ratio}, linear padding": model.fill for ratio, model in models.items()}
    rows |= {f"r = {CHOSEN_RATIO}, {p} padding": partial(models[CHOSEN_RATIO].fill, padding=p) for p in PADDINGS[1:]}
    protocols = [periodic_blocks(clips, *protocol) for protocol in PROTOCOLS]
    print("| |", " | ".join(f"{a}/{b} {name}" for a, b in PROTOCOLS for name in ("DTW", "wrists", "fingers")), "|")
    print("|---" * 7 + "|")
    for name, fill in rows.items():
        print(f"| {name} |", " | ".join(f"{cell:.2f}" for trials in protocols for cell in cells(fill, trials)), "|")


if __name__ == "__main__":
    main()
