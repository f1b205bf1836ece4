"""A dictionary of recorded signs: a folder or zip of clips, or an index.csv. Clips are read when they are needed."""

import csv
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import cut_seconds
from signstudio.core.clip.glosses import Vocabulary, gloss_key
from signstudio.core.formats.registry import is_openpose_folder
from signstudio.core.languages.lexicons.containers import Archive, Folder
from signstudio.core.languages.lexicons.index import Entry, from_names, from_table
from signstudio.core.support import tables
from signstudio.core.support.errors import DAMAGE, InputError, blame

CLIPS_KEPT = 256
_DAMAGE = (*DAMAGE, zipfile.BadZipFile, zlib.error, csv.Error)


def is_lexicon(path: Path) -> bool:
    return not is_openpose_folder(path) if path.is_dir() else path.suffix.lower() in (".zip", ".csv", ".tsv")


class Lexicon:
    def __init__(self, path: str | Path, language: str | None = None, kept: Mapping[str, Clip] | None = None) -> None:
        """`kept` are a project's copies of some signs. They come first, and do without the files."""
        self.path, self._kept = Path(path), kept or {}
        self._entries = {gloss_key(gloss): Entry(gloss, PurePosixPath()) for gloss in self._kept}
        try:
            for entry in self._open(language):
                self._entries.setdefault(gloss_key(entry.gloss), entry)
        except InputError:
            if not self._kept:
                raise
        self.glosses = Vocabulary(sorted(entry.gloss for entry in self._entries.values()))
        self._read = lru_cache(CLIPS_KEPT)(self._read_entry)

    def clip(self, gloss: str) -> Clip:
        gloss = self.glosses.spelling(gloss)
        return self._kept[gloss] if gloss in self._kept else self._read(self._entries[gloss_key(gloss)])

    def letters(self, word: str) -> list[str]:
        """The letters that spell a word, or none if any is missing. Hyphens and apostrophes are not spelled."""
        letters = [letter for letter in unicodedata.normalize("NFC", word) if letter not in "-'\u2019"]
        return [self.glosses.spelling(letter) for letter in letters] if all(x in self.glosses for x in letters) else []

    def _open(self, language: str | None) -> list[Entry]:
        with blame(self.path, *_DAMAGE):
            zipped = self.path.suffix.lower() == ".zip" and not self.path.is_dir()
            self._files = files = Archive(self.path) if zipped else Folder(self.path)
            if files.index:
                listed = from_table(files.read(files.index, tables.MAX_BYTES).decode("utf-8-sig"), language)
                entries = [entry._replace(path=files.index.parent / entry.path) for entry in listed]
            else:
                entries = from_names(files.paths())
            if not entries:
                raise InputError("it holds no sign clips")
        return entries

    def _read_entry(self, entry: Entry) -> Clip:
        with blame(self.path, *_DAMAGE):
            return replace(cut_seconds(self._files.clip(entry.path), entry.start, entry.end), name=entry.gloss)
