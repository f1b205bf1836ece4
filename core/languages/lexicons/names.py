"""Lists a lexicon's signs from the names of its files and folders. Where either could be the gloss, both are."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from pathlib import PurePosixPath

from signstudio.core.clip.glosses import gloss_from_name, gloss_key
from signstudio.core.languages.lexicons.index import Entry

_COPY = re.compile(r"[ -]+copy( \d+)?$| ?\(\d+\)$")
_TAKE = re.compile(r"(take|mvi|img|mov|vid|video|clip|sample|seq|sequence|rec|recording|rep|signer)[-_ ]*\d[-_\d ]*")
_SITTING = re.compile(r"(day|take|signer|session|sitting|person|subject|participant|cam|camera)([-_ ]?\d+|[-_ ][a-z])")
_NUMBERS = re.compile("num|digit|chiffre|nombre|zahl|ziffer")
_SPLITS = ("train", "dev", "val", "valid", "validation", "test")


def from_names(recordings: Iterable[PurePosixPath], files: Container[PurePosixPath]) -> list[Entry]:
    """The surest entries first. A recording that is not one of the `files` is a folder of frames."""
    folders: dict[PurePosixPath, dict[PurePosixPath, str]] = defaultdict(dict)
    for path in sorted(recordings, key=lambda path: (len(path.parts), path.parent, path.stem)):
        folders[path.parent][path] = path.stem if path in files else path.name
    keys = {folder: [_COPY.sub("", gloss_key(name)) for name in names.values()] for folder, names in folders.items()}
    of_takes = {folder for folder in folders if folder.name and _holds_takes(folder, keys[folder])}
    repeats = Counter(key for each in keys.values() for key in set(each))
    folder_repeats = Counter(gloss_key(folder.name) for folder in of_takes)

    sure: list[Entry] = []
    possible: list[Entry] = []
    for folder, names in folders.items():
        first = next(iter(names))
        if folder in of_takes:
            sure += [Entry(gloss, first) for gloss in _folder_glosses(folder, folder_repeats)]
        elif folder.name and len(folders) > 1 and _may_be_gloss(folder, list(names.values()), keys[folder], repeats):
            possible.append(Entry(gloss_from_name(folder.name), first))
        all_numbered = len(of_takes) > 1 and _are_numbered(keys[folder])
        for (path, name), key in zip(names.items(), keys[folder], strict=True):
            if folder not in of_takes:
                sure.append(Entry(gloss_from_name(name), path))
            elif not all_numbered and not _is_take(key, folder) and (path in files or not key.isdigit()):
                possible.append(Entry(gloss_from_name(name), path))
    return sure + possible


def _holds_takes(folder: PurePosixPath, keys: list[str]) -> bool:
    if sum(_is_take(key, folder) for key in keys) * 2 >= len(keys):
        return True
    return _are_numbered(keys) and not _NUMBERS.match(gloss_key(folder.name))


def _is_take(key: str, folder: PurePosixPath) -> bool:
    """Such as take1, MVI_29, or hello_2 in HELLO."""
    return bool(_TAKE.fullmatch(key) or re.fullmatch(rf"{re.escape(gloss_key(folder.name))}[-_ ]*\d+", key))


def _are_numbered(keys: list[str]) -> bool:
    """Whether the names differ only in a number."""
    patterns = {re.sub(r"\d+", "#", key) for key in keys}
    return len(patterns) == 1 and "#" in patterns.pop()


def _may_be_gloss(folder: PurePosixPath, names: list[str], keys: list[str], repeats: Counter[str]) -> bool:
    """As in HELLO/anna.npy: other folders have the same names, or only the folder's is written as a gloss."""
    if gloss_key(folder.name) in _SPLITS and not folder.name.isupper():
        return False
    return all(repeats[key] > 1 for key in keys) or (folder.name.isupper() and not any(map(str.isupper, names)))


def _folder_glosses(folder: PurePosixPath, repeats: Counter[str]) -> list[str]:
    """The takes in COW/day-1 are COW's. If a name is found under several folders, those may be the glosses."""
    while folder.parent.name and _SITTING.fullmatch(gloss_key(folder.name)):
        folder = folder.parent
    names = [folder.name]
    if repeats[gloss_key(folder.name)] > 1 and folder.parent.name not in ("", *_SPLITS):
        names = [folder.parent.name] if folder.name.isdigit() else [folder.name, folder.parent.name]
    return [gloss_from_name(name) for name in names]
