"""Builds a corpus from recordings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from signstudio.core.clip import Clip, Span
from signstudio.core.corpus.split import sittings
from signstudio.core.corpus.store import SPLITS, Item, write_corpus
from signstudio.core.editing import sign_frames
from signstudio.core.errors import InputError
from signstudio.core.formats.files import stream
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.registry import is_recording
from signstudio.core.glosses import gloss_from_name, gloss_key
from signstudio.core.progress import report


@dataclass(frozen=True)
class Take:
    path: Path
    gloss: str = ""  # empty for a loose file, which keeps its own glosses or is named for one
    sitting: str = ""


def prepare(
    sources: Iterable[str | Path], output: str | Path, *, seed: int = 0, **hints: Any
) -> tuple[list[Item], list[InputError]]:
    """Write the corpus. Returns its items, and an error for each file that could not be read."""
    Hints(**hints)
    takes, refused = find_takes(map(Path, sources)), []

    def recordings() -> Iterator[tuple[Clip, str, str]]:
        for done, take in enumerate(takes):
            report("Preparing", done / len(takes))
            given = take.path.stem.lower() if take.path.stem.lower() in SPLITS and not take.gloss else ""
            try:
                yield from ((_labelled(clip, take), take.sitting, given) for clip in stream(take.path, **hints))
            except InputError as error:
                refused.append(error)
        if len(refused) == len(takes):
            raise refused[0]

    return write_corpus(Path(output), recordings(), seed), refused


def _labelled(clip: Clip, take: Take) -> Clip:
    if not take.gloss and len(clip.glosses) > 1:
        return clip
    gloss = take.gloss or "".join(clip.glosses) or gloss_from_name(clip.name)
    name = f"{gloss}:{take.path.stem}" if take.gloss else clip.name
    return replace(clip, name=name, spans=(Span(gloss, *sign_frames(clip)),), glosses=())


def find_takes(sources: Iterable[Path]) -> list[Take]:
    """A source is a recording, or a folder with recordings in it or in one sub-folder for each gloss."""
    loose: dict[Path, None] = {}
    by_gloss: dict[str, dict[Path, None]] = defaultdict(dict)
    spelling: dict[str, str] = {}
    for source in sources:
        if not source.exists():
            raise InputError(f"{source}: no such file or folder")
        if is_recording(source) or not source.is_dir():
            loose[source] = None
            continue
        if (source / "index.csv").exists():
            raise InputError(f"{source}: its clips are labelled by a table, and prepare needs a folder for each gloss")
        found = [
            path for path in sorted(source.resolve().glob("*/*")) if path.parent.name[0] != "." and is_recording(path)
        ]
        for path in found:
            gloss = gloss_from_name(path.parent.name)
            by_gloss[spelling.setdefault(gloss_key(gloss), gloss)][path] = None
        beside = [] if found else list(filter(is_recording, sorted(source.iterdir())))
        if not found and not beside:
            raise InputError(f"{source}: expected a folder for each gloss, with recordings in it")
        loose |= dict.fromkeys(beside)
    return [Take(path) for path in loose] + [
        Take(path, gloss, sitting and f"{gloss}:{sitting}")
        for gloss, paths in sorted(by_gloss.items())
        for path, sitting in zip(paths, sittings([path.stem for path in paths]), strict=True)
    ]
