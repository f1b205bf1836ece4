"""What the folders that a recording lies in say of it: its gloss, its sitting and its split."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from signstudio.core.clip.glosses import gloss_from_name, gloss_key
from signstudio.core.corpus.naming import (
    NUMBERS,
    SITTING,
    SPLIT_FOLDERS,
    holds_takes,
    is_take,
    may_be_gloss,
    name_key,
)
from signstudio.core.corpus.split import split_named
from signstudio.core.support.errors import InputError

GLOSSES_FROM = ("files", "folders", "top-folders")
_COLLECTION = re.compile(
    r"signs|words|clips|videos|poses|landmarks|keypoints|recordings|takes|data|dataset|lexicon|letters|alphabet|numbers"
)


class Place(NamedTuple):
    gloss: str = ""  # empty if the files are named for their glosses
    sitting: str = ""  # the folders that set its takes apart from others of that gloss
    split: str = ""


class Tree:
    """The names of the recordings in each folder below a source. `glosses_from` settles what they leave unclear."""

    def __init__(self, top: str, names: Mapping[PurePosixPath, list[str]], glosses_from: str | None) -> None:
        self._top, self._names, self._glosses_from = PurePosixPath(top), names, glosses_from
        self._keys = {folder: [name_key(name) for name in held] for folder, held in names.items()}
        self._repeats = Counter(key for keys in self._keys.values() for key in set(keys))
        self._children: dict[PurePosixPath, set[str]] = defaultdict(set)
        for folder in names:
            for level in _levels(folder):
                self._children[level.parent].add(gloss_key(level.name))
        self._folder_repeats = Counter(name for children in self._children.values() for name in children)

    def place(self, folder: PurePosixPath) -> Place:
        levels = [level for level in _levels(folder) if not self._is_split(level)]
        named = [level for level in levels if not SITTING.fullmatch(gloss_key(level.name))]
        split = self.split(folder)
        if not named:
            return Place(gloss_from_name(self._top.name) if self._top_is_gloss() else "", _joined(levels), split)
        if not self._is_named_for_gloss(folder, named):
            return Place(split=split)
        gloss = self._gloss_level(folder, named)
        if len(self._names) == 1 and not self._glosses_from and _is_general(gloss):
            raise InputError(f"the recordings in {folder} have no glosses; add a table, or give --glosses-from files")
        sitting = [level for level in levels if level not in named or len(level.parts) > len(gloss.parts)]
        return Place(gloss_from_name(gloss.name), _joined(sitting), split)

    def split(self, folder: PurePosixPath) -> str:
        """That of a folder such as train which it lies in, if any."""
        return next((split_named(level.name) for level in _levels(folder) if self._is_split(level)), "")

    def _is_split(self, level: PurePosixPath) -> bool:
        """TRAIN and TEST are glosses too, so a split's folder has only others of its kind beside it."""
        siblings = self._children[level.parent]
        return siblings <= set(SPLIT_FOLDERS) and (len(siblings) > 1 or not level.name.isupper())

    def _top_is_gloss(self) -> bool:
        """As when the source is HELLO, with take1 and take2 in it."""
        if len(self._names) > 1:
            return False
        if self._glosses_from:
            return self._glosses_from != "files"
        keys = next(iter(self._keys.values()))
        is_general = _is_general(self._top) or self._top.name in SPLIT_FOLDERS
        if all(map(str.isdecimal, keys)) and not NUMBERS.match(gloss_key(self._top.name)):
            if self._top.name.isupper():
                return True
            raise InputError(
                "its recordings have only numbers for names. Add a table of their glosses, or give --glosses-from "
                "folders if the folder is named for their gloss, or --glosses-from files if they are signs for numbers"
            )
        return not is_general and all(is_take(key, self._top) for key in keys)

    def _is_named_for_gloss(self, folder: PurePosixPath, named: list[PurePosixPath]) -> bool:
        """Whether a folder has the gloss's name, rather than each file."""
        if self._glosses_from:
            return self._glosses_from != "files"
        names, keys, own = self._names[folder], self._keys[folder], gloss_key(folder.name)
        are_ids = sum(bool(re.search(r"\d", key)) for key in keys) * 2 > len(keys)
        if self._holds_signs(folder, are_ids):
            return False
        if holds_takes(folder, keys) or may_be_gloss(folder, names, keys, self._repeats):
            return True
        if are_ids and NUMBERS.match(own):
            return False
        if all(own in key for key in keys) or all(re.search(r"\d.*\d", key) for key in keys):
            return True
        if all(map(str.isupper, names)) and not named[-1].name.isupper():
            return False
        raise InputError(
            f"in {folder / names[0]}, either the folder or the file could be named for the gloss; "
            "give --glosses-from folders or --glosses-from files"
        )

    def _holds_signs(self, folder: PurePosixPath, are_ids: bool) -> bool:
        """As words/cat and numbers/1 do, unlike words/take1."""
        if not _is_general(folder):
            return False
        return bool(NUMBERS.match(gloss_key(folder.name))) or not are_ids or not holds_takes(folder, self._keys[folder])

    def _gloss_level(self, folder: PurePosixPath, named: list[PurePosixPath]) -> PurePosixPath:
        """Which of several folders, one within another, has the gloss's name."""
        if self._glosses_from:
            return named[0] if self._glosses_from == "top-folders" else named[-1]
        likely = [level for level in named if not _is_general(level)]
        likely = [level for level in likely if not level.name.isdigit()] or likely[:1] or named[-1:]
        capitals = [level for level in likely if level.name.isupper()]
        with_takes = [level for level in likely[:-1] if level in self._names]
        for choices in (likely, capitals, with_takes):
            if len(choices) == 1:
                return choices[0]
        if self._folder_repeats[gloss_key(likely[-1].name)] == 1 and len(self._children[likely[-1].parent]) > 2:
            return likely[-1]  # as in animals/dog
        raise InputError(
            f"in {folder}, either {likely[0].name} or {likely[-1].name} could be the gloss; "
            "give --glosses-from top-folders or --glosses-from folders"
        )


def _is_general(folder: PurePosixPath) -> bool:
    """Such as clips or words. In capitals, it is a gloss."""
    return bool(_COLLECTION.fullmatch(gloss_key(folder.name))) and not folder.name.isupper()


def _levels(folder: PurePosixPath) -> list[PurePosixPath]:
    """The folder and those that it lies in, the outermost first."""
    return [level for level in (*reversed(folder.parents), folder) if level.name]


def _joined(levels: list[PurePosixPath]) -> str:
    return ":".join(level.name for level in levels)
