"""Time every feature through Python, the command line and the window, beside its baseline. Keep the machine idle."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import clips, commands, generation, scoring, training, window

PARTS = ("generation", "clips", "commands", "scoring", "training", "memory", "window")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--takes", type=Path, nargs="*", default=[], help="folders to time `prepare` on")
    parser.add_argument("--paper", type=Path, nargs=2, metavar=("RUN", "CORPUS"), help="a paper model, and its data")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part called {', '.join(unknown)}")
    for part in arguments.parts or PARTS:
        print(f"\n| {part.capitalize()} | Result | Target |\n|---|---|---|")
        with tempfile.TemporaryDirectory() as name:
            work = {
                "generation": lambda _: generation.run(arguments.paper),
                "clips": clips.run,
                "commands": lambda folder: commands.run(folder, arguments.takes),
                "scoring": lambda _: scoring.run(),
                "training": training.speed,
                "memory": training.memory,
                "window": lambda _: window.run(),
            }
            work[part](Path(name))


if __name__ == "__main__":
    main()
