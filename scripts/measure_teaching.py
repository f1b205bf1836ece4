"""Hold five words out of a generator's training, teach them to it, and see what it then signs. It resumes."""

import argparse
import time
from pathlib import Path

import numpy as np

from signstudio.core import Generator
from signstudio.core.corpus.store import SPLITS, Corpus, write_corpus
from signstudio.core.evaluation.metrics.reader import Reader
from signstudio.core.training.loop import train
from signstudio.core.training.start import make_task

WORDS, TAKES, SEEDS = 5, 4, 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="of isolated signs")
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/teaching"))
    parser.add_argument("--split", default="dev", help="tune on dev; use test only to report")
    arguments = parser.parse_args()
    (folder := arguments.output).mkdir(parents=True, exist_ok=True)
    with Corpus(arguments.corpus) as corpus:
        scorable = sorted(set.intersection(*({item.glosses[0] for item in corpus.select(split)} for split in SPLITS)))
        new = np.random.default_rng(0).choice(scorable, WORDS, replace=False).tolist()
        taught = [item for word in new for item in [i for i in corpus.select("train") if word in i.glosses][:TAKES]]
        for name, items in {
            "old": [item for item in corpus.items if item.glosses[0] not in new],
            "new": taught,
        }.items():
            write_corpus(folder / f"{name}.h5", ((corpus.clip(item), item.group, item.split) for item in items))
        reader = Reader((clip.glosses[0], clip.joints) for clip in corpus.clips(arguments.split))
        real = np.mean([reader.read(corpus.clip(item).joints) == item.glosses[0] for item in taught])

    list(train(make_task("generator", folder / "old.h5", resuming=folder / "old"), folder / "old", resume=True))
    began, start = time.monotonic(), folder / "old" / "latest.safetensors"
    steps = list(train(make_task("generator", folder / "new.h5", init=start), folder / "new", resume=True))
    print(f"Taught {' '.join(new)} from {len(taught)} takes: {len(steps)} steps, {time.monotonic() - began:.0f} s")

    before, after = Generator.load(start), Generator.load(folder / "new")
    alone = [clip for seed in range(SEEDS) for clip in after.sample(new, seed=seed, refiner="exact")]
    between = [clip for seed in range(SEEDS) for clip in after.sample([f"HELLO {w} HOUSE" for w in new], seed=seed)]
    for name, signs in {
        "alone": [(clip.glosses[0], clip.joints) for clip in alone],
        "between old signs": [(c.glosses[1], c.joints[c.spans[1].start : c.spans[1].end]) for c in between],
    }.items():
        print(f"New signs read correctly {name}: {np.mean([reader.read(x) == word for word, x in signs]):.0%}")
    print(f"The takes that they were taught from: {real:.0%}")
    pairs = zip(before.sample(before.vocabulary), after.sample(before.vocabulary), strict=True)
    print(f"The old signs' joints moved by {max(np.abs(a.joints - b.joints).max() for a, b in pairs):g} m at most")


if __name__ == "__main__":
    main()
