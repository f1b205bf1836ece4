"""Builds a corpus from recordings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from signstudio.core.clip.clip import Clip, Span
from signstudio.core.clip.editing import cut_seconds, sign_frames
from signstudio.core.clip.glosses import gloss_from_name
from signstudio.core.corpus.store import Item, Recording, write_corpus
from signstudio.core.corpus.table import Label
from signstudio.core.corpus.takes import Take, find_takes
from signstudio.core.formats.elan import read_spans
from signstudio.core.formats.files import stream
from signstudio.core.formats.hints import Hints
from signstudio.core.support.errors import InputError, blame
from signstudio.core.support.parallel import in_processes
from signstudio.core.support.progress import report

CHUNK = 20  # files that one process reads at a time
SMALL_BYTES = 1 << 22
SENTENCE_FORMATS = ("skels", "slrtp")  # their clips' names are ids, never glosses


def prepare(
    sources: Iterable[str | Path], output: str | Path, *, seed: int = 0, **hints: Any
) -> tuple[list[Item], list[InputError]]:
    """Write the corpus. Returns its items, and an error for each file that could not be read."""
    Hints(**hints)
    takes, refused = find_takes(map(Path, sources)), list[InputError]()

    def recordings() -> Iterator[Recording]:
        for found in _read_all(takes, hints):
            if isinstance(found, str):
                refused.append(InputError(found))
            else:
                yield found
        if len(refused) == len(takes):
            raise refused[0]

    return write_corpus(Path(output), recordings(), seed), refused


def _read_all(takes: list[Take], hints: dict[str, Any]) -> Iterator[Recording | str]:
    """Many small files are shared among processes. Large ones are streamed, so that memory stays flat."""
    if len(takes) > 10 * CHUNK and all(t.path.is_file() and t.path.stat().st_size < SMALL_BYTES for t in takes):
        chunks = [takes[first : first + CHUNK] for first in range(0, len(takes), CHUNK)]
        for found in in_processes(partial(_read_chunk, hints=hints), chunks, "Preparing", worthwhile=True):
            yield from found
    else:
        for done, take in enumerate(takes):
            report("Preparing", done / len(takes))
            yield from _read(take, hints)


def _read_chunk(takes: list[Take], hints: dict[str, Any]) -> list[Recording | str]:
    return [found for take in takes for found in _read(take, hints)]


def _read(take: Take, hints: dict[str, Any]) -> Iterator[Recording | str]:
    """Each clip of a file, or why it could not be read."""
    try:
        for clip in stream(take.path, **hints):
            label = take.by_name.get(clip.name.rpartition("/")[2], take.label)
            with blame(take.path):
                labelled = _labelled(clip, label, take.path)
            yield labelled, label.group, label.split or take.label.split
    except InputError as error:
        yield str(error)


def _labelled(clip: Clip, label: Label, path: Path) -> Clip:
    glosses, part, annotations = label.glosses or clip.glosses, any(label.seconds), path.with_suffix(".eaf")
    if annotations.is_file():
        spans = read_spans(annotations, clip, () if part else glosses)
    else:
        spans = clip.spans if len(glosses) > 1 and clip.glosses == glosses else ()
    if part:
        clip = cut_seconds(replace(clip, spans=spans), *label.seconds)
        spans = clip.spans
    if label.name and not (glosses or spans):
        raise InputError("the table gives it no glosses")
    if not (glosses or spans) and (clip.source.format not in SENTENCE_FORMATS or clip.name == path.stem):
        glosses = (gloss_from_name(clip.name),)
    if len(glosses) == 1 and not spans:
        spans = (Span(glosses[0], *sign_frames(clip)),)
    name = label.name.removesuffix(path.suffix) or clip.name
    return replace(clip, name=name, spans=spans, glosses=() if spans else glosses, text=label.text or clip.text)
