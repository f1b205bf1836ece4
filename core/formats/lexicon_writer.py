"""Writes clips as a zipped lexicon in spoken-to-signed's form: a .pose file for each sign, and an index.csv."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

from signstudio import resources
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import cut
from signstudio.core.clip.glosses import gloss_from_name
from signstudio.core.formats.pose_writer import to_pose
from signstudio.core.support.paths import file_name
from signstudio.core.support.settings import read_toml

COLUMNS = ("path", "spoken_language", "signed_language", "start", "end", "words", "glosses", "priority")


def write(path: Path, clips: Iterable[Clip]) -> None:
    index = io.StringIO()
    rows = csv.writer(index)
    rows.writerow(COLUMNS)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (gloss, clip) in enumerate(chain.from_iterable(map(_signs, clips)), start=1):
            name = f"signs/{number}-{file_name(gloss)}.pose"
            with archive.open(name, "w") as file:
                to_pose(clip).write(file)
            words = gloss.replace("-", " ").lower()
            # A spreadsheet takes a cell that starts with one of these for a formula.
            labels = [f" {text}" if text.startswith(tuple("=+-@")) else text for text in (words, gloss)]
            rows.writerow([name, _spoken_language(clip.language), clip.language or "", 0, 0, *labels, 0])
        archive.writestr("index.csv", index.getvalue())


def _signs(clip: Clip) -> Iterator[tuple[str, Clip]]:
    """A sentence gives each of its signs."""
    if len(clip.spans) > 1:
        yield from ((span.label, cut(clip, span.start, span.end)) for span in clip.spans)
    else:
        yield "-".join(clip.glosses) or gloss_from_name(clip.name), clip


@cache
def _spoken_language(signed: str | None) -> str:
    packs = {folder.name: folder / "language.toml" for folder in resources.LANGUAGES.iterdir()}
    return read_toml(packs[signed])["spoken"][0] if signed in packs else ""
