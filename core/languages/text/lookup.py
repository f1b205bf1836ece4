"""Goes through a text's words in one spoken language, and finds the glosses for each, the longest phrase first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from signstudio.core.clip.glosses import Vocabulary
from signstudio.core.languages.pack import Language
from signstudio.core.languages.text import inflections
from signstudio.core.languages.text.glossary import LEFT_OUT, Glossary, Match, by_name, by_table, phrase_key
from signstudio.core.languages.text.senses import Rule, senses_of
from signstudio.core.languages.text.tokens import GENERATED, Token

LONGEST_PHRASE = 8  # words
PRONOUN = "i"


class Found(NamedTuple):
    """A word or phrase, and the glosses that it can stand for, the best first."""

    token: Token
    glosses: tuple[str, ...] = ()
    guessed: bool = False  # accents or spaces had to be supplied
    is_name: bool = False
    waiting: bool = False  # for the dictionary of inflections
    read_as: str = ""  # the word that its neighbours show it to mean, if that is another


class Clause(NamedTuple):
    """The words between two marks."""

    words: list[Token]
    lemmas: list[str]  # what each is looked up as, where the word as typed finds nothing
    rules: list[Rule | None]  # that give a word another sense

    def part(self, start: int, end: int) -> "Clause":
        return Clause(self.words[start:end], self.lemmas[start:end], self.rules[start:end])


@dataclass(frozen=True)
class Lookup:
    language: Language
    spoken: str | None
    built_in: Vocabulary  # the model's glosses, and any that the pack poses
    recorded: Sequence[Vocabulary] = ()  # each lexicon's
    patient: bool = True  # whether to wait for the dictionary of inflections to load

    def __contains__(self, gloss: str) -> bool:
        return gloss in self.built_in or any(gloss in each for each in self.recorded)

    @cached_property
    def clitics(self) -> set[str]:
        return by_table(self.language, self.spoken or "").clitics | senses_of(self.spoken).clitics

    def find(self, tokens: Sequence[Token]) -> list[Found]:
        """Marks, files and chosen glosses pass through, with no glosses."""
        found: list[Found] = []
        for are_words, group in groupby(tokens, lambda token: token.kind == "word"):
            run = list(group)
            found += self._clause(run) if are_words else map(Found, run)
        return found

    def glosses(self, text: str) -> tuple[str, ...]:
        """All that a word or phrase can stand for, as it is or inflected."""
        key = phrase_key(text)
        matches = self._matches(key) + self._matches(" ".join(map(self._lemma, key.split())))
        return _glosses(self._letters_last(matches) if len(key) == 1 else matches)

    def _clause(self, words: list[Token]) -> list[Found]:
        texts = [word.text for word in words]
        rules = [self._rule_for(texts, place) for place in range(len(words))]
        lemmas = [rule.means if rule else self._uninflected(text) for text, rule in zip(texts, rules, strict=True)]
        clause = Clause(words, lemmas, rules)

        found: list[Found] = []
        place, introduced = 0, False
        while place < len(words):
            word, rule = words[place], rules[place]
            if (introduced and _is_capitalised(word)) or (rule and rule.is_name):
                name_sign = any(word.text in each for each in self.recorded)
                count, latest = 1, [Found(word, (word.text,) * name_sign, is_name=True)]
            else:
                count, latest = self._longest(clause, place)
            if latest[-1].glosses[:1] != (LEFT_OUT,) and not latest[-1].is_name:
                introduced = any(gloss in self.language.before_names for gloss in latest[-1].glosses[:1])
            found += latest
            place += count
        return found

    def _rule_for(self, clause: list[str], place: int) -> Rule | None:
        """The rules know nothing of a gloss in capitals, nor of the sense of a sign that only a lexicon has."""
        word = clause[place]
        if word in self and (word.isupper() or word not in self.built_in):
            return None
        return senses_of(self.spoken).rule_for(clause, place)

    def _longest(self, clause: Clause, place: int) -> tuple[int, list[Found]]:
        """How many words were used, from `place` on, and what they were found to be."""
        words, word = clause.words, clause.words[place]
        for count in range(min(LONGEST_PHRASE, len(words) - place), 1, -1):
            if phrase := self._phrase(clause.part(place, place + count)):
                return count, [phrase]
        if rule := clause.rules[place]:
            glosses = _glosses(self._matches(phrase_key(rule.means))) if rule.means else (LEFT_OUT,)
            return 1, [Found(word, glosses, read_as=rule.means)]
        if _is_letter(words, place):
            return 1, [Found(word, (word.text,) * (word.text in self))]
        if self._is_gloss(word) and len(word.text) > 1:
            return 1, [Found(word, (word.text,))]
        found = self._word(word, is_name=place > 0 and _is_capitalised(word))
        return 1, [found] if found.glosses else self._parts(word) or [found]

    def _phrase(self, clause: Clause) -> Found | None:
        """As typed it cannot end in a helping verb: "I have" is no phrase in "I have eaten"."""
        words, lemmas, rules = clause
        if all(map(self._is_gloss, words)):
            return None
        typed = _spaced(words, [word.text for word in words])
        matches = [] if rules[-1] and rules[-1].is_helping else self._matches(phrase_key(typed))
        if not matches and all(lemmas) and (uninflected := _spaced(words, lemmas)) != typed:
            matches = [match for match in self._matches(phrase_key(uninflected)) if not match.respaced]
        return _found(Token(words[0].start, typed), matches) if matches else None

    def _word(self, word: Token, is_name: bool = False) -> Found:
        key = phrase_key(word.text)
        matches = [] if word.text.startswith("-") else self._matches(key)  # -5 is not 5
        if len(key) == 1 and key.isalpha():
            matches = self._letters_last(matches)
        elif self._reads_names and word.text in self:
            return Found(word, (word.text,))
        if not matches and not is_name and (lemma := self._lemma(key)) != key:
            matches = [match for match in self._matches(lemma) if match.gloss != LEFT_OUT]
        if matches:
            return _found(word, matches)
        return Found(word, is_name=is_name, waiting=not is_name and not self._can_inflect and bool(self.spoken))

    def _parts(self, word: Token) -> list[Found]:
        """The words within one such as "peux-tu", if each of them has a sign."""
        if "-" not in word.text[1:] or word.text.isupper():
            return []
        parts = [self._word(word.part(*part.span())) for part in re.finditer("[^-]+", word.text)]
        return parts if all(part.glosses for part in parts) else []

    def _matches(self, key: str) -> list[Match]:
        matches = [match for glossary in self._names for match in glossary.matches(key)]
        listed = by_table(self.language, self.spoken or "").matches(key)
        matches += [match for match in listed if match.gloss == LEFT_OUT or match.gloss in self]
        return sorted(matches, key=lambda match: match.rank)

    @cached_property
    def _names(self) -> list[Glossary]:
        return [by_name(each) for each in (*self.recorded, *[self.built_in] * self._reads_names)]

    @property
    def _reads_names(self) -> bool:
        """In English text, "pain" is not the French gloss PAIN."""
        return self.spoken is None or self.spoken == self.language.spoken[0]

    @property
    def _can_inflect(self) -> bool:
        return self.spoken is not None and (self.patient or inflections.is_loaded(self.spoken))

    def _uninflected(self, word: str) -> str:
        """A word that means something as it is stays so."""
        key = phrase_key(word)
        return word if word in self or self._matches(key) or (lemma := self._lemma(key)) == key else lemma

    def _lemma(self, key: str) -> str:
        lemma = inflections.lemma(key, self.spoken) if self.spoken and self._can_inflect else None
        return key if lemma is None or lemma in self.language.uninflected else phrase_key(lemma)

    def _is_gloss(self, word: Token) -> bool:
        """A known gloss in capitals is that gloss, whatever stands beside it."""
        return word.text == word.text.upper() and word.text in self

    def _letters_last(self, matches: list[Match]) -> list[Match]:
        """In a lexicon with an alphabet, A and I are letters. The article and the model's pronoun come before them."""
        alphabets = [each for each in self.recorded if sum(letter in each for letter in "abcdefghij") > 1]
        single = [match for match in matches if len(match.gloss) == 1]
        letters = [match for match in single if any(match.gloss in each for each in alphabets)]
        pronouns = [match for match in letters if match.gloss.lower() == PRONOUN and match.gloss in self.built_in]
        others = [match for match in matches if match not in letters]
        return [*(match._replace(gloss=GENERATED + match.gloss) for match in pronouns), *others, *letters]


def _found(token: Token, matches: list[Match]) -> Found:
    return Found(token, _glosses(matches), guessed=matches[0].respaced or matches[0].lacks_accents)


def _glosses(matches: list[Match]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(match.gloss for match in matches))


def _spaced(words: list[Token], texts: list[str]) -> str:
    """The texts, as far apart as the words are."""
    gaps = [0, *(word.start - before.end for before, word in pairwise(words))]
    return "".join(" " * gap + text for gap, text in zip(gaps, texts, strict=True))


def _is_capitalised(word: Token) -> bool:
    return word.text[0].isupper() and not word.text.isupper()


def _is_letter(words: list[Token], place: int) -> bool:
    """Whether a word of one letter means that letter: among other letters, in "vitamin A", or with no noun to come."""
    text = words[place].text
    if len(text) > 1 or not text.isalpha():
        return False
    beside = [word.text for word in words[max(place - 1, 0) : place] + words[place + 1 : place + 2]]
    if any(len(other) == 1 and other.isalpha() and other.isupper() == text.isupper() for other in beside):
        return True
    return text.lower() != PRONOUN and (place == len(words) - 1 or (text.isupper() and place > 0))
