"""Tells from its neighbours when a word does not mean what the sign of its name does, as in "il porte un chapeau".

The rules are in `resources/languages/senses.toml`, which explains them.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from signstudio import resources
from signstudio.core.languages.text.tokens import plain_word
from signstudio.core.support.errors import blame
from signstudio.core.support.settings import read_toml

NEIGHBOURS = 6  # words on each side that a rule can see
_CLASS = re.compile(r"<([\w-]+)>")


class Rule(NamedTuple):
    words: re.Pattern[str]
    when: str  # patterns are compiled only once their word is met
    unless: str
    means: str  # the word to look up in its place, or "" if it is not signed
    is_name: bool
    is_helping: bool  # it belongs with the verb that follows, and so ends no phrase

    def fits(self, word: str, context: str) -> bool:
        if self.is_name and not word.istitle():
            return False
        return bool(re.search(self.when, context)) and not (self.unless and re.search(self.unless, context))


class Senses:
    """The rules of one spoken language."""

    def __init__(self, spoken: str | None) -> None:
        with blame(path := resources.LANGUAGES / "senses.toml"):
            table = read_toml(path).get(spoken or "", {})
        self._classes: dict[str, str] = table.get("classes", {})
        self._negations: str = table.get("negations", "")
        self._rules = [
            Rule(
                re.compile(self._expanded(rule["words"])),
                self._any_of(rule.get("when", ["_"])),
                self._any_of(rule.get("unless", [])),
                rule.get("means", ""),
                rule.get("name", False),
                rule.get("helping", False),
            )
            for rule in table.get("rules", [])
        ]
        self.clitics = {rule.words.pattern for rule in self._rules if rule.words.pattern.startswith("'")}

    def rule_for(self, clause: Sequence[str], place: int) -> Rule | None:
        word, plain = clause[place], plain_word(clause[place])
        before, after = clause[max(place - NEIGHBOURS, 0) : place], clause[place + 1 : place + 1 + NEIGHBOURS]
        context = plain_word(" ".join([*before, "_", *after]))
        return next((rule for rule in self._rules if rule.words.fullmatch(plain) and rule.fits(word, context)), None)

    def negates(self, word: str) -> bool:
        return bool(re.fullmatch(self._negations, plain_word(word)))

    def _any_of(self, patterns: Sequence[str]) -> str:
        """One expression, which fits only whole words."""
        return rf"(?<!\S)(?:{self._expanded('|'.join(patterns))})(?!\S)" if patterns else ""

    def _expanded(self, pattern: str) -> str:
        return _CLASS.sub(lambda name: f"(?:{self._expanded(self._classes[name[1]])})", pattern)


@cache
def senses_of(spoken: str | None) -> Senses:
    return Senses(spoken)
