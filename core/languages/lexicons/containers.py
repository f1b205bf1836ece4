"""The two things that a lexicon's files can be in. Paths are relative to the container."""

import os
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path, PurePosixPath

from signstudio.core.clip.clip import Clip
from signstudio.core.formats.files import stream
from signstudio.core.support.errors import FileError, InputError
from signstudio.core.support.paths import inside, relative

INDEX = "index.csv"
MAX_FILES = 500_000
MAX_ZIPPED_CLIP_BYTES = 1 << 30


class Folder:
    def __init__(self, path: Path) -> None:
        """`path` is the folder, or an index in it."""
        self.root = path if path.is_dir() else path.parent
        names = [name for name in os.listdir(path) if name.lower() == INDEX] if path.is_dir() else [path.name]  # noqa: PTH208 (faster)
        self.index = PurePosixPath(names[0]) if names else None

    def paths(self) -> list[PurePosixPath]:
        paths: list[PurePosixPath] = []
        for folder, _, names in os.walk(self.root):
            paths += map(PurePosixPath(Path(folder).relative_to(self.root).as_posix()).joinpath, names)
            if len(paths) > MAX_FILES:
                raise InputError(f"a lexicon may hold {MAX_FILES:,} files at most")
        return paths

    def read(self, name: PurePosixPath, limit: int) -> bytes:
        _check_size(name, (self.root / name).stat().st_size, limit)
        return (self.root / name).read_bytes()

    def clip(self, name: PurePosixPath) -> Clip:
        return next(stream(inside(self.root, str(name))))


class Archive:
    """A zip file. It stays open, since opening one reads its whole list of files."""

    def __init__(self, path: Path) -> None:
        self._zip = zipfile.ZipFile(path)
        self._members = {relative(each.filename): each for each in self._zip.infolist() if not each.is_dir()}
        self._folders: dict[PurePosixPath, list[PurePosixPath]] = defaultdict(list)
        for member in self._members:
            self._folders[member.parent].append(member)
        indexes = (name for name in self._members if name.name.lower() == INDEX and len(name.parts) <= 2)
        self.index = min(indexes, key=lambda name: len(name.parts), default=None)

    def paths(self) -> list[PurePosixPath]:
        return list(self._members)

    def read(self, name: PurePosixPath, limit: int) -> bytes:
        _check_size(name, self._members[name].file_size, limit)
        return self._zip.read(self._members[name])

    def clip(self, name: PurePosixPath) -> Clip:
        """A clip is one file, or a folder of OpenPose's frames."""
        members = [name] if name in self._members else self._folders.get(name)
        if not members:
            raise InputError(f"it has no file {name}")
        with tempfile.TemporaryDirectory() as folder:
            for member in members:
                Path(folder, member.name).write_bytes(self.read(member, MAX_ZIPPED_CLIP_BYTES // len(members)))
            try:
                return next(stream(Path(folder, name.name) if members == [name] else folder))
            except FileError as error:
                raise InputError(f"{name}: {error.cause}") from error


def _check_size(name: PurePosixPath, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} is larger than the {limit >> 20} MB that are read")
