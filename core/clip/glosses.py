"""How typed glosses are matched with known ones."""

import unicodedata
from collections.abc import Iterable

from signstudio.core.support.errors import InputError


def gloss_key(gloss: str) -> str:
    """What two spellings of one gloss share: letter case and Unicode composition do not count."""
    return unicodedata.normalize("NFC", gloss.strip()).casefold()


def gloss_from_name(name: str) -> str:
    """The gloss that a file or folder is named for. A gloss is one word, so spaces become hyphens."""
    return "-".join(unicodedata.normalize("NFC", name).split())


class UnknownGlossError(InputError):
    """Some words are not in the vocabulary. `suggestions` maps each to its near matches."""

    def __init__(self, suggestions: dict[str, list[str]]) -> None:
        self.suggestions = suggestions
        parts = (f"{word} (did you mean {', '.join(near)}?)" if near else word for word, near in suggestions.items())
        super().__init__(f"unknown gloss{'es' * (len(suggestions) > 1)}: {'; '.join(parts)}")


class Vocabulary(tuple[str, ...]):
    """Glosses in order, looked up without regard to case."""

    def __init__(self, glosses: Iterable[str]) -> None:
        self._places = {gloss_key(gloss): place for place, gloss in enumerate(self)}

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and gloss_key(word) in self._places

    def places(self, words: Iterable[str]) -> list[int]:
        words = list(words)
        if unknown := [word for word in dict.fromkeys(words) if word not in self]:
            raise UnknownGlossError({word: self.near(word) for word in unknown[:20]})
        return [self._places[gloss_key(word)] for word in words]

    def spelling(self, word: str) -> str:
        """The gloss as the vocabulary writes it."""
        return self[self.places([word])[0]]

    def near(self, word: str, count: int = 3) -> list[str]:
        """The glosses most likely meant: those that contain `word` as a part, then those spelled like it."""
        from rapidfuzz import fuzz, process  # only a mistake needs it

        key = gloss_key(word)
        alike = process.extract(key, list(self._places), scorer=fuzz.ratio, limit=count, score_cutoff=60)
        parts = [known for known in self._places if key in known.split("-") or known.startswith(key)]
        keys = dict.fromkeys(parts + [known for known, _, _ in alike])
        return [self[self._places[known]] for known in keys][:count]
