"""Score a transitions model on hidden stretches of real recordings, and on the seams of joined signs."""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np

from signstudio.core import Clip, Joiner, load
from signstudio.core.body.skeleton import WRISTS
from signstudio.core.corpus.store import Corpus
from signstudio.core.evaluation.metrics.gaps import gap_errors, linear, random_blocks, spline
from signstudio.core.evaluation.metrics.motion import seam_peaks


def report_gaps(joiner: Joiner, title: str, clips: list[Clip]) -> None:
    print(f"{title}: wrist and finger error, over linear interpolation's")
    for frames in (1, 5, 10, 20, 40):
        if not (trials := random_blocks(clips, frames)):
            continue
        straight = gap_errors(linear, trials)
        cells = [f"linear {100 * straight[0]:.1f} and {100 * straight[1]:.1f} cm"]
        for name, fill in (("spline", spline), ("model", joiner.model.fill)):
            cells.append("{} {:.3f} and {:.3f}".format(name, *gap_errors(fill, trials) / straight))
        print(f"  {frames} frames, {len(trials)} trials: {'; '.join(cells)}")


def report_seams(joiner: Joiner, clips: list[Clip], sentences: int = 100) -> None:
    rng = np.random.default_rng(0)
    joined = [joiner.join([clips[index] for index in rng.integers(len(clips), size=5)]) for _ in range(sentences)]
    seams, inside = np.array([seam_peaks(clip.joints[:, WRISTS], clip.spans) for clip in joined]).T
    gaps = [b.start - a.end for clip in joined for a, b in pairwise(clip.spans)]
    print(f"{sentences} sentences of five signs; gaps of {min(gaps)} to {max(gaps)} frames, median {np.median(gaps):g}")
    print(f"  peak wrist acceleration, cm/frame²: {100 * seams.mean():.2f} at seams, {100 * inside.mean():.2f} within")
    print(f"  no higher at the seams in {np.mean(seams <= inside):.0%} of the sentences")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("others", type=Path, nargs="*", help="files of signing from elsewhere, such as PHOENIX14T's")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--split", default="dev", help="tune on dev; use test only to report")
    arguments = parser.parse_args()
    joiner = Joiner.load(arguments.model)
    with Corpus(arguments.corpus) as corpus:
        if set(joiner.model.header.trained_on) & {item.id for item in corpus.select(arguments.split)}:
            parser.error(f"the model was trained on recordings of the {arguments.split} split")
        clips = list(corpus.clips(arguments.split))
    report_gaps(joiner, f"The {arguments.split} split", clips * 3)
    for file in arguments.others:
        report_gaps(joiner, file.name, load(file) * 60)
    report_seams(joiner, clips)


if __name__ == "__main__":
    main()
