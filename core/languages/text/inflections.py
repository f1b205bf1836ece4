"""Dictionary forms of words, through simplemma. Its dictionaries take a moment to load, so that is done on demand."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, product

LONGEST_WORD = 24  # letters
_ACCENTED = {"a": "àâ", "c": "ç", "e": "éèê", "i": "îï", "o": "ô", "u": "û"}
_loaded: set[str] = set()


def is_loaded(spoken: str) -> bool:
    return spoken in _loaded


def load(spoken: str) -> None:
    lemma("a", spoken)


@lru_cache(4096)
def lemma(word: str, spoken: str) -> str | None:
    """Gives "dog" for "dogs", and "écouter" for "ecoute". None if the dictionary lacks the word."""
    from simplemma.strategies import DictionaryLookupStrategy

    if len(word) > LONGEST_WORD:
        return None
    dictionary = DictionaryLookupStrategy()
    found = next(filter(None, (dictionary.get_lemma(form, spoken) for form in _with_accents(word))), None)
    _loaded.add(spoken)
    return found and found.casefold()


def _with_accents(word: str) -> Iterator[str]:
    """The word as typed, then with one accent put back, then with two."""
    bare = [place for place, letter in enumerate(word) if letter in _ACCENTED]
    for count in range(3):
        for places in combinations(bare, count):
            for accented in product(*(_ACCENTED[word[place]] for place in places)):
                restored = dict(zip(places, accented, strict=True))
                yield "".join(restored.get(place, letter) for place, letter in enumerate(word))
