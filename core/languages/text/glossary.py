"""Which glosses a word or phrase can stand for: by their own names, and by a pack's table of words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from signstudio.core.languages.pack import Language
from signstudio.core.support.errors import blame
from signstudio.core.support.tables import read_rows

LEFT_OUT = ""  # the gloss of a word that the language does not sign
_PLAIN = str.maketrans({"\u2019": "'", "\u2018": "'", "œ": "oe", "æ": "ae", "-": " ", "_": " "})
_NUMBERED = re.compile(r"(.*[^\W\d]{2}) ?\(?\d{1,2}\)?")


class Basis(IntEnum):
    """Why a phrase stands for a gloss, the strongest reason first."""

    NAME = 0
    VARIANT = 1  # its name less a number, as "welcome" for welcome1
    LEFT_OUT = 2
    TABLE = 3


class Listed(NamedTuple):
    phrase: str  # as `phrase_key` writes it
    gloss: str
    basis: Basis


class Match(NamedTuple):
    respaced: bool
    lacks_accents: bool
    basis: Basis
    gloss: str

    @property
    def rank(self) -> tuple[bool, bool, Basis]:
        """The lowest is the best."""
        return self.respaced, self.lacks_accents, self.basis


class Glossary:
    def __init__(self, entries: Iterable[Listed]) -> None:
        self._entries: dict[str, list[Listed]] = defaultdict(list)
        self.clitics: set[str] = set()
        for entry in entries:
            self._entries[letters_of(entry.phrase)].append(entry)
            if entry.basis >= Basis.LEFT_OUT:
                self.clitics |= {word for word in entry.phrase.split() if word.strip("'") != word}

    def matches(self, phrase: str) -> list[Match]:
        """`phrase` is a key. It may lack accents, and be run together or apart."""
        matches = []
        for entry in self._entries.get(letters_of(phrase), ()):
            if _accents_agree(phrase, entry.phrase) and _spaces_agree(phrase, entry.phrase):
                respaced = unaccented(phrase) != unaccented(entry.phrase)
                lacks_accents = _joined(phrase) != _joined(entry.phrase)
                matches.append(Match(respaced, lacks_accents, entry.basis, entry.gloss))
        return matches


@lru_cache(32)
def by_name(glosses: tuple[str, ...]) -> Glossary:
    names = [Listed(phrase_key(gloss), gloss, Basis.NAME) for gloss in glosses]
    numbered = ((_NUMBERED.fullmatch(name.phrase), name.gloss) for name in names)
    return Glossary([*names, *(Listed(stem[1], gloss, Basis.VARIANT) for stem, gloss in numbered if stem)])


@cache
def by_table(language: Language, spoken: str) -> Glossary:
    entries = [Listed(phrase_key(word), LEFT_OUT, Basis.LEFT_OUT) for word in language.left_out.get(spoken, ())]
    for gloss, words in word_table(language, spoken).items():
        entries += [Listed(phrase_key(re.sub(r"\(.*\)", "", word)), gloss, Basis.TABLE) for word in words]
    return Glossary(entries)


@cache
def word_table(language: Language, spoken: str) -> dict[str, list[str]]:
    """The words for each gloss. One may give its sense in brackets, which is shown and not typed."""
    if (path := language.file("words.tsv")) is None:
        return {}
    with blame(path):
        rows = read_rows(path.read_text(encoding="utf-8-sig"), "gloss", {})
    return {row["gloss"]: re.split(r",\s*(?![^(]*\))", row[spoken]) for _, row in rows if row.get(spoken)}


@lru_cache(1 << 14)
def phrase_key(text: str) -> str:
    """Lower case, with single spaces for hyphens and underscores."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().translate(_PLAIN).split())


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))


@lru_cache(1 << 14)
def letters_of(phrase: str) -> str:
    return _joined(unaccented(phrase))


def _joined(phrase: str) -> str:
    return phrase.replace(" ", "").replace("'", "")


def _accents_agree(typed: str, known: str) -> bool:
    """An accent may be missing, but "pâté" is not "pâte"."""
    return all(
        ours in (theirs, unaccented(theirs)) for ours, theirs in zip(_joined(typed), _joined(known), strict=False)
    )


def _spaces_agree(typed: str, known: str) -> bool:
    """Words may be run together or apart, as in "thankyou", but "a part" is not "apart"."""
    if unaccented(typed) == unaccented(known):
        return True
    ours, theirs = re.split("[ ']", typed), re.split("[ ']", known)
    if "" in ours + theirs or len(_joined(typed)) < 3 or any(letter.isdigit() for letter in typed):
        return False
    return len(ours) <= len(theirs) or ("'" not in typed and (len(ours[0]) > 2 or len(ours) > 2))
