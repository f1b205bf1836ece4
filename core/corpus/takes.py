"""Finds recordings, and what their folders and tables say of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from signstudio.core.clip.glosses import gloss_from_name, gloss_key
from signstudio.core.corpus.split import sittings, split_named
from signstudio.core.corpus.table import TABLES, Label, read_table
from signstudio.core.formats.registry import is_recording
from signstudio.core.support.errors import InputError, blame
from signstudio.core.support.paths import inside
from signstudio.core.support.tables import NoHeaderError


@dataclass(frozen=True)
class Take:
    path: Path
    label: Label = field(default_factory=Label)  # empty for a loose file, which keeps its glosses or is named for one
    by_name: Mapping[str, Label] = field(default_factory=dict)  # for the clips within a file of many


def find_takes(sources: Iterable[Path]) -> list[Take]:
    """A source is a recording, a table, or a folder with a table, recordings, or a sub-folder for each gloss."""
    takes: dict[tuple[Path, Label], Take] = {}
    by_gloss: dict[str, dict[Path, None]] = defaultdict(dict)
    spelling: dict[str, str] = {}
    for source in sources:
        if not source.exists():
            raise InputError(f"{source}: no such file or folder")
        if source.is_file() and source.suffix.lower() in TABLES:
            found = _listed(source.parent, read_table(source))
        elif is_recording(source) or not source.is_dir():
            found = [_loose(source)]
        elif labels := _tables_in(source):
            found = _listed(source, labels)
        elif paths := [p for p in sorted(source.resolve().glob("*/*")) if p.parent.name[0] != "." and is_recording(p)]:
            found = []
            for path in paths:
                gloss = gloss_from_name(path.parent.name)
                by_gloss[spelling.setdefault(gloss_key(gloss), gloss)][path] = None
        elif not (found := [_loose(path) for path in sorted(source.iterdir()) if is_recording(path)]):
            raise InputError(f"{source}: expected a table, or a folder for each gloss, with recordings in it")
        takes |= {(take.path.resolve(), take.label): take for take in found}
    return list(takes.values()) + [
        Take(path, Label(f"{gloss}:{path.stem}", (gloss,), group=sitting and f"{gloss}:{sitting}"))
        for gloss, paths in sorted(by_gloss.items())
        for path, sitting in zip(paths, sittings([path.stem for path in paths]), strict=True)
    ]


def _loose(path: Path, by_name: Mapping[str, Label] | None = None) -> Take:
    return Take(path, Label(split=split_named(path.stem)), by_name or {})


def _tables_in(folder: Path) -> list[Label]:
    """Other tables than index.csv may be about something else."""
    labels = []
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in TABLES and path.name[0] != ".":
            try:
                labels += read_table(path)
            except InputError as error:
                if path.stem.lower() == "index" or not isinstance(error.__cause__, NoHeaderError):
                    raise
    return labels


def _listed(folder: Path, labels: list[Label]) -> list[Take]:
    """A row gives a path, or the name of a recording anywhere below, or of a clip within a file beside the table."""
    by_stem = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        if is_recording(path):
            by_stem[path.name if path.is_dir() else path.stem].append(path)
    takes = []
    for label in labels:
        with blame(folder):
            path, named = inside(folder, label.name), by_stem.get(label.name, [])
            if not is_recording(path) and len(named) > 1:
                raise InputError(f"both {named[0]} and {named[1]} could be {label.name}; give its path in the table")
        takes.append(Take(named[0] if named and not is_recording(path) else path, label))
    if any(is_recording(take.path) and take.path.exists() for take in takes):
        return takes
    by_name = {re.split(r"[/\\]", label.name)[-1]: label for label in labels}
    return [_loose(path, by_name=by_name) for path in sorted(folder.iterdir()) if is_recording(path)] or takes
