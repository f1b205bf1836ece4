"""Splits a word into the letters of a finger alphabet."""

import re
import unicodedata
from collections.abc import Container

# Signs for several letters. Any other gloss is a word, so CAT does not help to spell CATS.
GROUPS = ("SCH", "CH", "SH", "DZ", "DŽ", "IJ", "LJ", "LL", "RR")
_UNSPELLED = re.compile(r"['\u2019]|(?<=.)-|(?<=\d),(?=\d{3}(?!\d))")  # apostrophes, hyphens, and the comma of 1,000


def letters(word: str, alphabet: Container[str]) -> list[str]:
    """The longest first, as SCH before S. Empty if the alphabet lacks one."""
    groups = [group for group in GROUPS if group in alphabet]
    spelled = _UNSPELLED.sub("", unicodedata.normalize("NFC", word))
    found = re.findall("|".join([*groups, "."]), spelled, re.IGNORECASE)
    return found if all(letter in alphabet for letter in found) else []
