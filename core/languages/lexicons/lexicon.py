"""A dictionary of recorded signs: a folder or zip of clips, or an index.csv. Clips are read when they are needed."""

import csv
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import cut_seconds
from signstudio.core.clip.glosses import Vocabulary, gloss_key
from signstudio.core.corpus.containers import Archive, Folder
from signstudio.core.corpus.language_codes import language_code
from signstudio.core.formats.finding import is_recording
from signstudio.core.languages.letters import letters
from signstudio.core.languages.lexicons.index import Entry, Listing
from signstudio.core.languages.lexicons.listing import list_signs
from signstudio.core.support.errors import DAMAGE, InputError, blame

CLIPS_KEPT = 256
_DAMAGE = (*DAMAGE, zipfile.BadZipFile, zlib.error, csv.Error)


def is_lexicon(path: Path) -> bool:
    return (path.is_dir() or path.suffix.lower() in (".zip", ".csv", ".tsv")) and not is_recording(path)


class Lexicon:
    def __init__(self, path: str | Path, language: str | None = None, kept: Mapping[str, Clip] | None = None) -> None:
        """`language` picks among several, or says which it is if it does not. With neither, its own is None.

        `kept` are a project's copies of some signs. They come first, and do without the files.
        """
        self.path, self._kept = Path(path), kept or {}
        language = language_code(language) if language else None
        try:
            listing = self._open(language)
        except InputError:
            if not self._kept:
                raise
            listing = Listing([], next(iter(self._kept.values())).language)
        self.language = listing.language or language
        self._entries = {gloss_key(gloss): Entry(gloss, PurePosixPath()) for gloss in self._kept}
        for entry in listing.entries:
            self._entries.setdefault(gloss_key(entry.gloss), entry)
        self.glosses = Vocabulary(sorted(entry.gloss for entry in self._entries.values()))
        self._read = lru_cache(CLIPS_KEPT)(self._read_entry)

    def clip(self, gloss: str) -> Clip:
        gloss = self.glosses.spelling(gloss)
        return self._kept[gloss] if gloss in self._kept else self._read(self._entries[gloss_key(gloss)])

    def letters(self, word: str) -> list[str]:
        """The glosses that spell a word, or none if any is missing."""
        return [self.glosses.spelling(letter) for letter in letters(word, self.glosses)]

    def _open(self, language: str | None) -> Listing:
        with blame(self.path, *_DAMAGE):
            zipped = self.path.suffix.lower() == ".zip" and not self.path.is_dir()
            self._files = Archive(self.path) if zipped else Folder(self.path)
            return list_signs(self._files, language)

    def _read_entry(self, entry: Entry) -> Clip:
        with blame(self.path, *_DAMAGE):
            clip = cut_seconds(self._files.clip(entry.path), entry.start, entry.end)
            return replace(clip, name=entry.gloss, language=clip.language or self.language)
