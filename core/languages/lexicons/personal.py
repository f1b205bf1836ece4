"""The user's own signs: a lexicon for each language in their data folder, which is used before any other."""

import csv
import io
import os
import re
import secrets
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from signstudio.core.clip.clip import Clip, Span
from signstudio.core.clip.editing import sign_frames
from signstudio.core.clip.glosses import Vocabulary, gloss_from_name
from signstudio.core.corpus.columns import EXACT_PATH
from signstudio.core.formats.files import load, save
from signstudio.core.languages.lexicons.index import table_rows
from signstudio.core.languages.pack import load_language, starter_glosses
from signstudio.core.support.atomic import SCRATCH, replacing, turn_at, write_bytes
from signstudio.core.support.errors import InputError, blame, check_version
from signstudio.core.support.paths import file_name, inside
from signstudio.core.support.progress import report

FORMAT_VERSION = 1
ROOT_VARIABLE = "SIGNSTUDIO_SIGNS"  # names another folder to keep them in
LONGEST_GLOSS = 60
_GLOSS = re.compile(r"\w[^\[\]{}=\x00-\x1f]*(?<![,.])")


class MySigns:
    def __init__(self, language: str | None = None) -> None:
        self.language = load_language(language)
        root = os.environ.get(ROOT_VARIABLE) or user_data_path("signstudio", appauthor=False) / "signs"
        self.path = Path(root) / file_name(self.language.code)
        self._index = self.path / "index.csv"

    def glosses(self) -> Vocabulary:
        return Vocabulary(sorted(self._files()))

    def clip(self, gloss: str) -> Clip:
        return load(inside(self.path, self._files()[self.glosses().spelling(gloss)]))[0]

    def save(self, gloss: str, clip: Clip, variant: bool = False) -> str:
        """Keep a sign in place of any with that gloss, or else as a `variant` such as GLOSS-2. Returns its gloss."""
        gloss = checked_gloss(gloss)
        if clip.language not in (None, self.language.code):
            raise InputError(f"this sign is in {load_language(clip.language).name}, not {self.language.name}")
        with self._changing() as files:
            mine = Vocabulary(files)
            if variant:
                taken = Vocabulary([*mine, *starter_glosses(self.language)])
                gloss = next(f"{gloss}-{number}" for number in count(2) if f"{gloss}-{number}" not in taken)
            elif gloss in mine:
                del files[mine.spelling(gloss)]
            files[gloss] = self._write(gloss, clip)
        return gloss

    def rename(self, old: str, new: str) -> str:
        new = checked_gloss(new)
        with self._changing() as files:
            clip = self.clip(old)
            del files[Vocabulary(files).spelling(old)]
            if new in Vocabulary(files):
                raise InputError(f"you have a sign called {new} already")
            files[new] = self._write(new, clip)
        return new

    def remove(self, gloss: str) -> None:
        with self._changing() as files:
            del files[Vocabulary(files).spelling(gloss)]

    def export(self, target: str | Path, overwrite: bool = False) -> None:
        """Write a new folder or a .zip that opens as a lexicon here and in spoken-to-signed, and that prepare takes."""
        target, zipped = Path(target), Path(target).suffix.lower() == ".zip"
        if not self.glosses():
            raise InputError(f"you have no signs of your own in {self.language.name} yet")
        with blame(target):
            if target.exists() and not (overwrite if zipped else target.is_dir() and not any(target.iterdir())):
                raise InputError("it exists already; choose another name")
            with tempfile.TemporaryDirectory(prefix=SCRATCH, dir=target.parent) as scratch:
                folder = Path(scratch, "signs")
                self._write_for_others(folder)
                if zipped:
                    _zip(folder, target)
                else:
                    if target.exists():
                        target.rmdir()
                    folder.rename(target)

    def _files(self) -> dict[str, str]:
        """Each gloss's file."""
        if not self._index.exists():
            return {}
        with blame(self._index, csv.Error, KeyError):
            rows = [row for _, row in table_rows(self._index.read_bytes())]
            for row in rows:
                check_version(int(row.get("format_version") or FORMAT_VERSION), FORMAT_VERSION)
            return {row["glosses"]: row["path"] for row in rows}

    @contextmanager
    def _changing(self) -> Iterator[dict[str, str]]:
        """A file is deleted only once an index that does without it is in place."""
        with blame(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            with turn_at(self._index):
                before = self._files()
                files = dict(before)
                yield files
                about = {"signed_language": self.language.code, "format_version": FORMAT_VERSION}
                rows = [{"path": name, "glosses": gloss, **about} for gloss, name in sorted(files.items())]
                write_bytes(self._index, _table(["path", "glosses", *about], rows))
                for name in set(before.values()) - set(files.values()):
                    inside(self.path, name).unlink(missing_ok=True)

    def _write(self, gloss: str, clip: Clip) -> str:
        """A new file, whose name no other sign's can have, whatever the system does about case."""
        span = Span(gloss, *sign_frames(clip), "lexicon")
        sign = replace(clip, name=gloss, spans=(span,), glosses=(gloss,), text="", language=self.language.code)
        name = f"{file_name(gloss)}-{secrets.token_hex(3)}.h5"
        save(self.path / name, replace(sign, raw=None, settings={}))
        return name

    def _write_for_others(self, folder: Path) -> None:
        """Each sign as .pose, and as HDF5, which keeps all of it."""
        folder.mkdir()
        files, rows = self._files(), list[dict[str, object]]()
        for gloss, name in files.items():
            report("Exporting signs", len(rows) / len(files))
            exact = folder / Path(name).name
            clip = load(inside(self.path, name))[0]
            save(exact, clip)
            save(exact.with_suffix(".pose"), clip)
            start, end = (round(1000 * frame / clip.fps) for frame in sign_frames(clip))
            rows.append(
                {
                    "path": exact.with_suffix(".pose").name,
                    "spoken_language": next(iter(self.language.spoken), "en"),
                    "signed_language": self.language.code,
                    "start": 0,
                    "end": 0,
                    "words": gloss.lower().replace("-", " "),
                    "glosses": gloss,
                    "priority": 0,
                    "segment_start": start,
                    "segment_end": end,
                    EXACT_PATH: exact.name,
                }
            )
        write_bytes(folder / "index.csv", _table(list(rows[0]), rows))


def checked_gloss(name: str) -> str:
    gloss = gloss_from_name(name).upper()
    if not _GLOSS.fullmatch(gloss) or len(gloss) > LONGEST_GLOSS:
        raise InputError(
            f"a gloss starts with a letter or digit, has up to {LONGEST_GLOSS} characters but no brackets or =, "
            "and does not end in a comma or full stop"
        )
    return gloss


def _table(columns: Sequence[str], rows: Sequence[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def _zip(folder: Path, target: Path) -> None:
    with replacing(target) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, file.name)
