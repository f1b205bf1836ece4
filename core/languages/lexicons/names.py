"""Lists a lexicon's signs from the names of its files and folders. Where either could be the gloss, both are."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from pathlib import PurePosixPath

from signstudio.core.clip.glosses import gloss_from_name, gloss_key
from signstudio.core.corpus.naming import (
    SITTING,
    SPLIT_FOLDERS,
    are_numbered,
    holds_takes,
    is_take,
    may_be_gloss,
    name_key,
)
from signstudio.core.languages.lexicons.index import Entry


def from_names(recordings: Iterable[PurePosixPath], files: Container[PurePosixPath]) -> list[Entry]:
    """The surest entries first. A recording that is not one of the `files` is a folder of frames."""
    folders: dict[PurePosixPath, dict[PurePosixPath, str]] = defaultdict(dict)
    for path in sorted(recordings, key=lambda path: (len(path.parts), path.parent, path.stem)):
        folders[path.parent][path] = path.stem if path in files else path.name
    keys = {folder: [name_key(name) for name in names.values()] for folder, names in folders.items()}
    of_takes = {folder for folder in folders if folder.name and holds_takes(folder, keys[folder])}
    repeats = Counter(key for each in keys.values() for key in set(each))
    folder_repeats = Counter(gloss_key(folder.name) for folder in of_takes)

    sure: list[Entry] = []
    possible: list[Entry] = []
    for folder, names in folders.items():
        first = next(iter(names))
        if folder in of_takes:
            sure += [Entry(gloss, first) for gloss in _folder_glosses(folder, folder_repeats)]
        elif folder.name and len(folders) > 1 and may_be_gloss(folder, list(names.values()), keys[folder], repeats):
            possible.append(Entry(gloss_from_name(folder.name), first))
        all_numbered = len(of_takes) > 1 and are_numbered(keys[folder])
        for (path, name), key in zip(names.items(), keys[folder], strict=True):
            if folder not in of_takes:
                sure.append(Entry(gloss_from_name(name), path))
            elif not all_numbered and not is_take(key, folder) and (path in files or not key.isdigit()):
                possible.append(Entry(gloss_from_name(name), path))
    return sure + possible


def _folder_glosses(folder: PurePosixPath, repeats: Counter[str]) -> list[str]:
    """The takes in COW/day-1 are COW's. If a name is found under several folders, those may be the glosses."""
    while folder.parent.name and SITTING.fullmatch(gloss_key(folder.name)):
        folder = folder.parent
    names = [folder.name]
    if repeats[gloss_key(folder.name)] > 1 and folder.parent.name not in ("", *SPLIT_FOLDERS):
        names = [folder.parent.name] if folder.name.isdigit() else [folder.name, folder.parent.name]
    return [gloss_from_name(name) for name in names]
