"""Recordings that are spread over a folder, which may be zipped: a file for each frame, or a table for each part."""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.formats import json_reader
from signstudio.core.formats.arrays import array_from, check_unpacked_size
from signstudio.core.formats.finding import first_bytes
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.columns import gather
from signstudio.core.formats.layouts.recording import Recording, frame_places, placed
from signstudio.core.formats.layouts.stacks import from_array
from signstudio.core.formats.layouts.to_clip import read_clips
from signstudio.core.formats.registry import FOLDER, TABLE
from signstudio.core.formats.sniffing import FRAME_FILE, HEAD_BYTES, PART_FILE, is_hidden, pieces
from signstudio.core.formats.table_cells import read_csv
from signstudio.core.formats.table_reader import numbers_of
from signstudio.core.support.errors import DAMAGE, InputError, blame

MAX_FRAME_BYTES = 1 << 24
EXPECTED = (
    "expected the frames of a recording, named like NAME_000000000000_keypoints.json or 0.npy, "
    "or FreeMoCap's body_trajectories.csv and its like"
)


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    """`path` is a folder, a zip, or any one of a recording's files."""
    return read_clips(_from_zip if path.suffix.lower() == ".zip" and path.is_file() else _from_folder, path, hints)


def _from_folder(path: Path) -> Iterator[Recording]:
    folder = path if path.is_dir() else path.parent
    names = pieces((file.name for file in folder.iterdir()), lambda name: first_bytes(folder / name))
    if not names:
        raise InputError(EXPECTED)
    if PART_FILE.fullmatch(names[0]):
        _check_table_sizes([(folder / name).stat().st_size for name in names])
        yield replace(_from_tables([folder / name for name in names]), name=folder.resolve().name)
        return
    takes = _takes(names, folder.resolve().name)
    for take, files in takes.items():
        if path.is_dir() or path.name in files.values():
            _check_frame_sizes([(folder / name).stat().st_size for name in files.values()])
            yield from _from_frames(take, files, folder, lambda name: (folder / name).read_bytes())


def _from_zip(path: Path) -> Iterator[Recording]:
    with blame(path, zipfile.BadZipFile, zlib.error), zipfile.ZipFile(path) as archive:
        check_unpacked_size(path, archive)
        folders: dict[PurePosixPath, dict[str, zipfile.ZipInfo]] = defaultdict(dict)
        for member in archive.infolist():
            name = PurePosixPath(member.filename.replace("\\", "/"))
            if not member.is_dir() and not is_hidden(name):
                folders[name.parent][name.name] = member
        found = [
            recording
            for folder, members in sorted(folders.items())
            for recording in _from_members(archive, members, path / folder, folder.name or path.stem)
        ]
    if not found:
        raise InputError(EXPECTED)
    yield from found if len(found) > 1 else [replace(found[0], name=path.stem)]


def _from_members(
    archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo], where: Path, folder_name: str
) -> Iterator[Recording]:
    def head(name: str) -> bytes:
        with archive.open(members[name]) as file:
            return file.read(HEAD_BYTES)

    names = pieces(members, head)
    if names and PART_FILE.fullmatch(names[0]):
        _check_table_sizes([members[name].file_size for name in names])
        tables = [zipfile.Path(archive, members[name].filename) for name in names]
        yield replace(_from_tables(tables), name=folder_name)
        return
    for take, files in _takes(names, folder_name).items():
        _check_frame_sizes([members[name].file_size for name in files.values()])
        yield from _from_frames(take, files, where, lambda name: archive.read(members[name]))


def _takes(names: list[str], folder_name: str) -> dict[str, dict[int, str]]:
    """Each recording's files by frame number. A folder that holds only one gives it its name."""
    takes: dict[str, dict[int, str]] = defaultdict(dict)
    for match in filter(None, map(FRAME_FILE.fullmatch, names)):
        files, number = takes[match["take"]], int(match["number"])
        if number in files:
            raise InputError(f"both {files[number]} and {match[0]} are frame {number}")
        files[number] = match[0]
    return {folder_name: next(iter(takes.values()))} if len(takes) == 1 else takes


def _check_frame_sizes(sizes: list[int]) -> None:
    if max(sizes) > MAX_FRAME_BYTES or sum(sizes) > FOLDER.max_bytes:
        raise InputError(
            f"frames are read up to {MAX_FRAME_BYTES >> 20} MB each and {FOLDER.max_bytes >> 20} MB in all"
        )


def _from_frames(take: str, files: dict[int, str], where: Path, content: Callable[[str], bytes]) -> Iterator[Recording]:
    places, is_json = frame_places(np.array(list(files))), next(iter(files.values())).lower().endswith(".json")
    frames, size = [], 0
    for name in files.values():
        with blame(where / name, *DAMAGE):
            data = content(name)
            frames.append(json_reader.parse(data) if is_json else array_from(data).squeeze().astype(np.float32))
            size += len(data)
    if is_json:
        by_place = dict(zip(places.tolist(), frames, strict=True))
        found = json_reader.from_document([by_place.get(place) for place in range(places.max() + 1)], size)
    elif len(shapes := {frame.shape for frame in frames}) > 1:
        raise InputError(f"its frames differ in shape: {' and '.join(map(str, sorted(shapes)[:3]))}")
    else:
        found = from_array(placed(np.stack(frames), places))
    yield from (replace(recording, name=take) for recording in found)


def _check_table_sizes(sizes: list[int]) -> None:
    if max(sizes) > TABLE.max_bytes:
        raise InputError(f"its tables are read up to {TABLE.max_bytes >> 20} MB each")


def _from_tables(paths: Sequence[Path | zipfile.Path]) -> Recording:
    columns: dict[tuple[str, ...], np.ndarray] = {}
    for path in paths:
        with blame(str(path)):
            part = path.stem.lower().replace("3d_xyz", "")  # elsewhere, 3d marks MediaPipe's world landmarks
            columns |= numbers_of(read_csv(path), (part,))
    if (recording := gather(columns)) is None:
        raise InputError("no landmarks were found among the columns of its tables")
    return recording
