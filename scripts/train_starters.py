"""Rebuild the shipped models from folders of INCLUDE's MediaPipe arrays. It resumes where it stopped."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from signstudio import resources

KINDS = ("generator", "transitions", "recogniser")
TRANSITION_STEPS = 26_000  # in all. Going on past the preset's raises the learning rate again


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/starters"))
    parser.add_argument("--only", choices=KINDS)
    parser.add_argument("--hand-depth", action="store_true", help="retrain the clean-up's hand-depth network first")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    corpus = arguments.output / "corpus.h5"
    prepare = ("-m", "signstudio.app", "prepare", *arguments.sources, "-o", corpus, "--overwrite")

    if arguments.hand_depth:
        python(*prepare)
        python(Path(__file__).with_name("train_hand_depth.py"), corpus)
    if arguments.hand_depth or not corpus.exists():
        python(*prepare)
    for kind in [arguments.only] if arguments.only else KINDS:
        # The presets were chosen on the dev sittings, which can therefore join the training data.
        run, train = arguments.output / kind, ("-m", "signstudio.app", "train", kind, corpus, "--resume", "-o")
        python(*train, run, "--with-dev")
        if kind == "transitions":
            python(*train, run, "--steps", TRANSITION_STEPS)
        if kind == "generator":  # that run is the one to score on test; the shipped model then learns test too
            held_out, run = run, arguments.output / "generator-all"
            python(*train, run, "--init", held_out, "--with-all")
        shutil.copyfile(run / "latest.safetensors", resources.MODELS / f"{kind}.safetensors")


if __name__ == "__main__":
    main()
