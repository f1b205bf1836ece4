"""Builds a corpus from folders of recordings, one folder a gloss."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from signstudio.core.cleanup.rest import signing_range
from signstudio.core.clip import Clip, Span
from signstudio.core.corpus.split import sittings
from signstudio.core.corpus.store import Item, write_corpus
from signstudio.core.errors import InputError
from signstudio.core.formats.files import READERS, load
from signstudio.core.glosses import gloss_from_name, gloss_key


@dataclass(frozen=True)
class Take:
    path: Path
    gloss: str
    sitting: str


def prepare(
    sources: Iterable[str | Path],
    output: str | Path,
    *,
    fps: float | None = None,
    aspect: float | None = None,
    seed: int = 0,
    track: Callable[[Sequence[Take]], Iterable[Take]] = iter,
) -> tuple[list[Item], list[InputError]]:
    """Write the corpus. Returns its items, and an error for each file that had to be left out."""
    takes, refused = find_takes(map(Path, sources)), []

    def recordings() -> Iterator[tuple[Clip, str]]:
        for take in track(takes):
            try:
                clips = load(take.path, fps=fps, aspect=aspect)
            except InputError as error:
                refused.append(error)
                continue
            for clip in clips:
                span = Span(take.gloss, *signing_range(clip.joints, clip.fps))
                name = f"{take.gloss}:{take.path.stem}"
                yield replace(clip, name=name, spans=(span,), glosses=()), take.sitting
        if len(refused) == len(takes):
            raise InputError(f"none of the {len(takes)} files could be read. The first: {refused[0]}")

    return write_corpus(Path(output), recordings(), seed), refused


def find_takes(sources: Iterable[Path]) -> list[Take]:
    """Every recording in the sources' sub-folders. Folders of the same gloss are pooled."""
    files: dict[str, dict[Path, None]] = defaultdict(dict)
    spelling: dict[str, str] = {}
    for source in sources:
        if not source.is_dir():
            raise InputError(f"{source}: not a folder")
        found = [
            path
            for path in sorted(source.resolve().glob("*/*"))
            if path.suffix.lower() in READERS and not path.name.startswith(".") and not path.parent.name.startswith(".")
        ]
        if not found:
            raise InputError(f"{source}: expected a folder for each gloss, with recordings in it ({', '.join(READERS)})")
        for path in found:
            gloss = gloss_from_name(path.parent.name)
            files[spelling.setdefault(gloss_key(gloss), gloss)][path] = None
    return [
        Take(path, gloss, sitting and f"{gloss}:{sitting}")
        for gloss, paths in sorted(files.items())
        for path, sitting in zip(paths, sittings([path.stem for path in paths]), strict=True)
    ]
