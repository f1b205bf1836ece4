"""Splits typed text into words and marks."""

import re
from collections.abc import Callable, Container, Iterator
from typing import Literal, NamedTuple

GENERATED = "*"  # before a gloss, asks for the model's sign even if a lexicon has one
SPELLED = "#"  # before a word, asks for its letters even if it has a sign
MARKS = ",，、;；:：.。…?？!！"  # noqa: RUF001 (Chinese marks too)
QUOTES = '"“”„«»()–—'  # they separate words, and stand for nothing
APOSTROPHES = "'’‘"  # noqa: RUF001

_RUN = re.compile(r"(?P<file>\[[^\[\]]+\])|(?P<chosen>\{[^{}]+=[^{}=]*\})|\n|\{|[^\s\ufeff\u200b{]+")
_BETWEEN_DIGITS = r"(?<=\d)%s(?=\d)"
_IN_WORD = rf"[^{re.escape(MARKS + QUOTES)}-]|{_BETWEEN_DIGITS % '[.,:]'}|(?!{_BETWEEN_DIGITS % '-'})-"
_PART = re.compile(rf"[{re.escape(MARKS)}]|(?:{_IN_WORD})+")
_CORE = re.compile(rf"-?\d(?:.*[^{APOSTROPHES}-])?|[^{APOSTROPHES}-](?:.*[^{APOSTROPHES}-])?")
_STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_TITLE = re.compile(r"(?:Mrs?|Ms|Dr|Mme|Mlle|M)\.(?=\s[^\W\d_a-z][^\W\d_A-Z])")  # its dot ends no sentence
MOST_CLOSING_MARKS = 3


class Token(NamedTuple):
    start: int
    text: str
    kind: Literal["word", "mark", "file", "chosen"] = "word"  # `[path]` is a file, and `{typed=GLOSS}` is chosen

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def wanted(self) -> str:
        """What is to be signed: the gloss of `{typed=GLOSS}`, or else the text."""
        return self.text[1:-1].rpartition("=")[2].strip() if self.kind == "chosen" else self.text

    def part(self, start: int, end: int | None = None) -> "Token":
        return Token(self.start + start, self.text[start:end])


def tokenise(text: str, is_whole: Callable[[str], bool], clitics: Container[str]) -> Iterator[Token]:
    """What `is_whole` keeps its punctuation, as U.S.A. does. `clitics` are the likes of j' and 's, which are words."""
    for run in _RUN.finditer(text):
        token = Token(run.start(), run.group())
        if token.text == "\n":
            yield token._replace(kind="mark")
        elif _TITLE.match(text, token.start):
            yield token.part(0, -1)
        elif run.lastgroup:
            yield token._replace(kind="file" if run["file"] else "chosen")
        else:
            yield from _split(token, is_whole, clitics)


def _split(run: Token, is_whole: Callable[[str], bool], clitics: Container[str]) -> Iterator[Token]:
    shortest = max(len(run.text.rstrip(MARKS + QUOTES)), len(run.text) - MOST_CLOSING_MARKS, 1)
    whole = next((end for end in range(len(run.text), shortest - 1, -1) if is_whole(run.text[:end])), 0)
    if whole:
        yield run.part(0, whole)
    for part in _PART.finditer(run.text, whole):
        token = run.part(*part.span())
        if token.text in MARKS:
            yield token._replace(kind="mark")
        elif is_whole(token.text) or plain_word(token.text) in clitics:
            yield token
        elif core := _CORE.search(token.text):
            yield from _without_clitics(token.part(*core.span()), clitics)


def _without_clitics(word: Token, clitics: Container[str]) -> list[Token]:
    if word.text.startswith(SPELLED):
        return [word]
    plain = plain_word(word.text)
    first, last = plain.find("'") + 1, plain.rfind("'")
    if first and plain[:first] in clitics:
        return [word.part(0, first), word.part(first)]
    if first and plain[last:] in clitics:
        return [word.part(0, last), word.part(last)]
    return [word]


def plain_word(word: str) -> str:
    """In lower case, with straight apostrophes."""
    return word.translate(_STRAIGHT).lower()
