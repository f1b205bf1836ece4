"""A dictionary of recorded signs: a folder or zip of clips, or an index.csv. Clips are read when they are needed."""

import csv
import os
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from signstudio.core import tables
from signstudio.core.clip import Clip
from signstudio.core.editing import cut_seconds
from signstudio.core.errors import DAMAGE, FileError, InputError, blame
from signstudio.core.formats.files import stream
from signstudio.core.formats.registry import is_openpose_folder
from signstudio.core.glosses import Vocabulary, gloss_key
from signstudio.core.paths import inside, relative
from signstudio.core.sentences.lexicon_index import Entry, from_names, from_table

MAX_FILES = 500_000
MAX_ZIPPED_CLIP_BYTES = 1 << 30
CLIPS_KEPT = 256
_DAMAGE = (*DAMAGE, zipfile.BadZipFile, zlib.error, csv.Error)


def is_lexicon(path: Path) -> bool:
    return not is_openpose_folder(path) if path.is_dir() else path.suffix.lower() in (".zip", ".csv", ".tsv")


class Lexicon:
    def __init__(self, path: str | Path, language: str | None = None, kept: Mapping[str, Clip] | None = None) -> None:
        """`kept` are a project's copies of some signs. They come first, and do without the files."""
        self.path, self._kept = Path(path), kept or {}
        self._zipped = self.path.suffix.lower() == ".zip" and not self.path.is_dir()
        self._folder = self.path if self.path.is_dir() else self.path.parent
        with blame(path, *_DAMAGE):
            self._entries = {gloss_key(gloss): Entry(gloss, PurePosixPath()) for gloss in self._kept}
            for entry in self._listed(language):
                self._entries.setdefault(gloss_key(entry.gloss), entry)
            if not self._entries:
                raise InputError("it holds no sign clips")
        self.glosses = Vocabulary(sorted(entry.gloss for entry in self._entries.values()))
        self._read = lru_cache(CLIPS_KEPT)(self._read_entry)

    def clip(self, gloss: str) -> Clip:
        gloss = self.glosses.spelling(gloss)
        return self._kept[gloss] if gloss in self._kept else self._read(self._entries[gloss_key(gloss)])

    def letters(self, word: str) -> list[str]:
        """The letters that spell a word, or none if any is missing. Hyphens and apostrophes are not spelled."""
        letters = [letter for letter in unicodedata.normalize("NFC", word) if letter not in "-'\u2019"]
        return [self.glosses.spelling(letter) for letter in letters] if all(x in self.glosses for x in letters) else []

    def _listed(self, language: str | None) -> list[Entry]:
        try:
            return self._list(language)
        except (OSError, ValueError, *_DAMAGE):
            if self._kept:
                return []
            raise

    def _list(self, language: str | None) -> list[Entry]:
        if self._zipped:
            with zipfile.ZipFile(self.path) as archive:
                self._members = {relative(m.filename): m for m in archive.infolist() if not m.is_dir()}
            paths = list(self._members)
        else:
            paths = self._walk() if self.path.is_dir() else [PurePosixPath(self.path.name)]
        indexes = [p for p in paths if p.name.lower() == "index.csv" and len(p.parts) <= 1 + self._zipped]
        index = (
            min(indexes, key=lambda p: len(p.parts), default=None) if self._zipped or self.path.is_dir() else paths[0]
        )
        if index is None:
            return from_names(paths)
        entries = from_table(self._bytes(index, tables.MAX_BYTES).decode("utf-8-sig"), language)
        return [entry._replace(path=index.parent / entry.path) for entry in entries]

    def _walk(self) -> list[PurePosixPath]:
        paths: list[PurePosixPath] = []
        for folder, _, names in os.walk(self.path):
            paths += map(PurePosixPath(Path(folder).relative_to(self.path).as_posix()).joinpath, names)
            if any(name.lower() == "index.csv" for name in names) and Path(folder) == self.path:
                break
            if len(paths) > MAX_FILES:
                raise InputError(f"a lexicon may hold {MAX_FILES:,} files at most")
        return paths

    def _bytes(self, name: PurePosixPath, limit: int) -> bytes:
        file = self._folder / name
        if (self._members[name].file_size if self._zipped else file.stat().st_size) > limit:
            raise InputError(f"{name} is larger than the {limit >> 20} MB that are read")
        if not self._zipped:
            return file.read_bytes()
        with zipfile.ZipFile(self.path) as archive:
            return archive.read(self._members[name])

    def _read_entry(self, entry: Entry) -> Clip:
        with blame(self.path, *_DAMAGE):
            clip = self._unzip(entry.path) if self._zipped else next(stream(inside(self._folder, str(entry.path))))
            return replace(cut_seconds(clip, entry.start, entry.end), name=entry.gloss)

    def _unzip(self, name: PurePosixPath) -> Clip:
        """A clip is one file, or a folder of OpenPose's frames."""
        members = [member for member in self._members if name in (member, member.parent)]
        if not members:
            raise InputError(f"it has no file {name}")
        with tempfile.TemporaryDirectory() as folder:
            for member in members:
                Path(folder, member.name).write_bytes(self._bytes(member, MAX_ZIPPED_CLIP_BYTES // len(members)))
            try:
                return next(stream(Path(folder, name.name) if members == [name] else folder))
            except FileError as error:
                raise InputError(f"{name}: {error.cause}") from error
