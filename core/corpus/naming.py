"""Clues in the names of files and folders: whether they are named for a gloss, a take or a sitting."""

import re
from collections import Counter
from pathlib import PurePath

from signstudio.core.clip.glosses import gloss_key

SITTING = re.compile(r"(day|take|signer|session|sitting|person|subject|participant|cam|camera)([-_ ]?\d+|[-_ ][a-z])")
NUMBERS = re.compile("num|digit|chiffre|nombre|zahl|ziffer")
SPLIT_FOLDERS = ("train", "dev", "val", "valid", "validation", "test")
_COPY = re.compile(r"[ -]+copy( \d+)?$| ?\(\d+\)$")
_TAKE = re.compile(r"(take|mvi|img|mov|vid|video|clip|sample|seq|sequence|rec|recording|rep|signer)[-_ ]*\d[-_\d ]*")
_ID = re.compile(r"[a-z]{0,3}[-_]?(0\d+|\d{4,})")
LARGEST_LOOSE_NUMBER = 10


def name_key(name: str) -> str:
    """What a file's name shares with its copies' names."""
    return _COPY.sub("", gloss_key(name))


def holds_takes(folder: PurePath, keys: list[str]) -> bool:
    if sum(is_take(key, folder) for key in keys) * 2 >= len(keys):
        return True
    return are_numbered(keys) and not NUMBERS.match(gloss_key(folder.name))


def is_take(key: str, folder: PurePath) -> bool:
    """Such as take1, MVI_29, or hello_2 in HELLO."""
    return bool(_TAKE.fullmatch(key) or re.fullmatch(rf"{re.escape(gloss_key(folder.name))}[-_ ]*\d+", key))


def is_id(name: str, folder: PurePath) -> bool:
    """Such as 001, v0412 or take1, which are hardly glosses. In a folder of numbers, 25 and 1000 are."""
    key = name_key(name)
    if key.isdecimal() and NUMBERS.match(gloss_key(folder.name)):
        return False
    is_large_number = key.isdecimal() and int(key[:9]) > LARGEST_LOOSE_NUMBER
    return is_large_number or bool(_ID.fullmatch(key) or _TAKE.fullmatch(key))


def are_numbered(keys: list[str]) -> bool:
    """Whether the names differ only in a number."""
    patterns = {re.sub(r"\d+", "#", key) for key in keys}
    return len(patterns) == 1 and "#" in patterns.pop()


def may_be_gloss(folder: PurePath, names: list[str], keys: list[str], repeats: Counter[str]) -> bool:
    """As in HELLO/anna.npy: other folders have the same names, or only the folder's is written as a gloss."""
    if gloss_key(folder.name) in SPLIT_FOLDERS and not folder.name.isupper():
        return False
    return all(repeats[key] > 1 for key in keys) or (folder.name.isupper() and not any(map(str.isupper, names)))
