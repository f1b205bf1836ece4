"""Turns typed text into the items of a sentence."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from signstudio.core.clip.glosses import UnknownGlossError, Vocabulary
from signstudio.core.languages.lexicons.lexicon import Lexicon
from signstudio.core.sentences.sentence import Item
from signstudio.core.support.errors import InputError

PAUSES = {",": 0.3, "，": 0.3, "、": 0.3, ".": 0.6, "。": 0.6}  # noqa: RUF001 (seconds; Chinese marks too)
GENERATED = "*"  # before a gloss, asks for the model's sign even if a lexicon has one
MAX_CHARACTERS = 50_000
_TOKEN = re.compile(r"\[[^\[\]]+\]|[^\s\ufeff\u200b]+")
_MARKS = re.escape("".join(PAUSES))
_PART = re.compile(rf"[{_MARKS}]|[^{_MARKS}]+")
_FILE = re.compile(r"\[(.+?)(?:#([1-9]\d{0,8}))?\]")


class Word(NamedTuple):
    """A stretch of the text, and what it stands for. `item` is None if it is unknown."""

    start: int
    text: str
    item: Item | None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Parser:
    """A word is a lexicon's sign, else one of the model's glosses, else spelled. `[file]` or `[file#2]` is a clip."""

    vocabulary: Vocabulary
    lexicons: Sequence[Lexicon] = ()
    files: Mapping[str, str] = field(default_factory=dict)  # short names for paths

    def items(self, text: str) -> tuple[Item, ...]:
        words = self.words(text)
        if unknown := list(dict.fromkeys(word.text for word in words if word.item is None)):
            known = self.known()
            raise UnknownGlossError({word: known.near(word) for word in unknown[:20]})
        return tuple(word.item for word in words if word.item)

    def words(self, text: str) -> list[Word]:
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"a sentence has {MAX_CHARACTERS:,} characters at most")
        return [word for token in _TOKEN.finditer(text) for word in self._split(token.start(), token.group())]

    def text_for(self, item: Item) -> str:
        """What to type to get an item."""
        hidden = item.kind == "gloss" and any(item.label in lexicon.glosses for lexicon in self.lexicons)
        return f"[{item.label}]" if item.kind == "clip" else GENERATED * hidden + item.label

    def known(self) -> Vocabulary:
        return Vocabulary(sorted({*self.vocabulary, *(gloss for each in self.lexicons for gloss in each.glosses)}))

    def _split(self, start: int, token: str) -> Iterator[Word]:
        """Punctuation is part of a gloss if that makes a known one."""
        stem = token.rstrip("".join(PAUSES))
        if item := self._sign(token):
            yield Word(start, token, item)
        elif stem != token and self._sign(stem):
            yield from self._split(start, stem)
            yield from self._split(start + len(stem), token[len(stem) :])
        else:
            for part in _PART.finditer(token):
                text = part.group()
                item = Item(kind="pause", label=text) if text in PAUSES else self._sign(text) or self._spelled(text)
                yield Word(start + part.start(), text, item)

    def _sign(self, word: str) -> Item | None:
        for lexicon in self.lexicons:
            if word in lexicon.glosses:
                return Item(kind="lexicon", label=lexicon.glosses.spelling(word), file=str(lexicon.path))
        if word in self.vocabulary:
            return Item(kind="gloss", label=self.vocabulary.spelling(word))
        if word.startswith(GENERATED) and word[1:] in self.vocabulary:
            return Item(kind="gloss", label=self.vocabulary.spelling(word[1:]))
        if file := _FILE.fullmatch(word):
            name, number = file.groups()
            return Item(kind="clip", label=word[1:-1], file=self.files.get(name, name), index=int(number or 1) - 1)
        return None

    def _spelled(self, word: str) -> Item | None:
        lexicon = next((lexicon for lexicon in self.lexicons if lexicon.letters(word)), None)
        return Item(kind="spelled", label=word.upper(), file=str(lexicon.path)) if lexicon else None
