"""The recordings to score against, and the predictions that belong to them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from signstudio.core.clip.clip import Clip
from signstudio.core.corpus.store import SPLITS, Corpus, is_corpus
from signstudio.core.formats.files import load
from signstudio.core.formats.hdf5 import key_for
from signstudio.core.models.header import Header
from signstudio.core.support.errors import InputError

MAX_FRAMES = 4000  # of one clip; DTW's table grows with the square


def read_references(path: Path, split: str | None, **hints: Any) -> list[Clip]:
    """A corpus's split, by default test, or all of any other file. Each clip is named by its id."""
    if not is_corpus(path):
        if split:
            raise InputError(f"{path}: it is not a corpus, so it has no splits")
        return _checked(load(path, **hints), path)
    with Corpus(path) as corpus:
        if not (items := corpus.select(split or "test")):
            held = ", ".join(name for name in SPLITS if corpus.select(name))
            raise InputError(f"{path}: it has no {split or 'test'} split, only {held}; choose one with --split")
        return _checked([replace(corpus.clip(item), name=item.id) for item in items], path)


def read_predictions(path: Path, references: Sequence[Clip], by_order: bool, **hints: Any) -> list[Clip]:
    """In the references' order. Every id must be on both sides, once."""
    clips = _checked(load(path, **hints), path)
    if by_order:
        if len(clips) != len(references):
            raise InputError(f"{path}: it has {len(clips)} clips, and the references have {len(references)}")
        return clips
    made, wanted = (Counter(key_for(clip.name) for clip in side) for side in (clips, references))
    faults = {
        "ids that occur twice": [name for name, count in (made | wanted).items() if count > 1],
        "references with no prediction": [name for name in wanted if name not in made],
        "predictions with no reference": [name for name in made if name not in wanted],
    }
    if found := [f"{len(names)} {fault} ({_some(names)})" for fault, names in faults.items() if names]:
        raise InputError(f"{path}: {'; '.join(found)}. If the files have no ids but are in one order, use --by-order")
    by_id = {key_for(clip.name): clip for clip in clips}
    return [by_id[key_for(reference.name)] for reference in references]


def seen_in_training(references: Sequence[Clip], header: Header) -> list[str]:
    """The ids that a model was trained on."""
    trained = set(header.trained_on)
    return [clip.name for clip in references if key_for(clip.name) in trained]


def overlap_warnings(references: Sequence[Clip], header: Header) -> list[str]:
    seen = seen_in_training(references, header)
    share = f"{len(seen)} of these {len(references)} recordings ({_some(seen)})"
    return [f"The {header.kind} model was trained on {share}, so its scores are too good."] if seen else []


def _checked(clips: list[Clip], path: Path) -> list[Clip]:
    for clip in clips:
        if len(clip) > MAX_FRAMES:
            raise InputError(f"{path}: {clip.name} has {len(clip):,} frames, and {MAX_FRAMES:,} at most are scored")
    return clips


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + ", ..." * (len(names) > 3)
