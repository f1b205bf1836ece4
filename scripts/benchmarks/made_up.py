"""Inputs of any size, made from the starter's own signing."""

import json
import zipfile
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import h5py
import numpy as np

from signstudio.core import Clip, Generator, save
from signstudio.core.corpus.store import FORMAT_VERSION, CorpusItem, write_corpus
from signstudio.core.formats.hdf5 import start_file

MINUTE = 1500  # frames
SENTENCES, GLOSSES = 7096, 1066  # as in PHOENIX14T
MEAN_FRAMES, DEVIATION = 117, 50  # the mean is PHOENIX14T's; the gamma distribution around it is our assumption
starter = cache(Generator.load)


def lines(count: int, signs: int, language: str = "ins") -> list[str]:
    glosses = np.random.default_rng(count).choice(starter(language=language).vocabulary, (count, signs))
    return [" ".join(line) for line in glosses]


def signing(frames: int) -> Clip:
    """Unrefined."""
    clip = starter().generate(lines(1, 30)[0], refiner="off")
    return Clip(np.resize(clip.joints, (frames, 50, 3)), lengths=clip.lengths)


def lexicon(path: Path, signs: int) -> Path:
    """A folder or a zip of SIGN0.pose, SIGN1.pose and so on."""
    save(clip := path.with_name("sign.pose"), starter().generate("HELLO"), overwrite=True)
    names = [f"SIGN{number}.pose" for number in range(signs)]
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name in names:
                archive.write(clip, name)
    else:
        path.mkdir(parents=True)
        for name in names:
            (path / name).hardlink_to(clip)
    clip.unlink()
    return path


def dictionary(path: Path, signs: int) -> Path:
    """A corpus of that many signs, with a take of each to train on and another to test on."""
    recordings = []
    for seed, split in enumerate(("train", "test")):
        for number, take in enumerate(starter(language="ase").sample(lines(signs, 1, "ase"), seed=seed)):
            span = replace(take.spans[0], label=f"SIGN{number}")
            named = replace(take, name=f"{split}{number}", spans=(span,), glosses=(), language="qaa")
            recordings.append((named, "", split))
    write_corpus(path, recordings)
    return path


def corpus(path: Path, sentences: int) -> Path:
    """Of PHOENIX14T's shape. It is written directly, since `prepare` would take minutes."""
    rng, joints, items = np.random.default_rng(0), signing(1000).joints, []
    lengths = rng.gamma((MEAN_FRAMES / DEVIATION) ** 2, DEVIATION**2 / MEAN_FRAMES, sentences).clip(16, 475).astype(int)
    with h5py.File(path, "w") as file:
        start_file(file)
        for number, frames in enumerate(lengths.tolist()):
            glosses = tuple(f"G{gloss}" for gloss in rng.integers(GLOSSES, size=max(2, frames // 15)))
            group = file["clips"].create_group(str(number))
            group["joints"] = joints[rng.integers(len(joints) - frames) :][:frames]
            group.attrs.update(fps=25.0, about=json.dumps({"glosses": glosses}))
            items.append(asdict(CorpusItem(str(number), glosses, frames, split="train")))
        file["corpus"] = json.dumps({"format_version": FORMAT_VERSION, "items": items})
    return path
