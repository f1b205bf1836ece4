"""NumPy files of landmarks."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.recording import Recording
from signstudio.core.formats.layouts.stacks import from_array, from_arrays
from signstudio.core.formats.layouts.to_clip import read_clips
from signstudio.core.support.errors import InputError, blame

MAX_UNPACKED_BYTES = 2 << 30
MOST_PACKED = 200  # times its own size that an archive may unpack to, beyond its first 64 MB


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    return read_clips(_recordings, path, hints)


def check_unpacked_size(path: Path, archive: zipfile.ZipFile, limit: int = MAX_UNPACKED_BYTES) -> None:
    limit = min(limit, (64 << 20) + MOST_PACKED * path.stat().st_size)
    if sum(entry.file_size for entry in archive.infolist()) > limit:
        raise InputError(f"it unpacks to more than the {limit >> 20:,} MB that are read from an archive of its size")


def array_from(content: bytes) -> np.ndarray:
    """The array in the bytes of a .npy file."""
    file = io.BytesIO(content)
    shape, order, kind = _header(file, len(content))
    return np.ndarray(shape, kind, content, file.tell(), order="F" if order else "C")


def _recordings(path: Path) -> Iterator[Recording]:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            file.seek(0)
            _header(file, path.stat().st_size)
            yield from from_array(np.asarray(np.load(path, mmap_mode="r", allow_pickle=False)))
            return
        with blame(path, zipfile.BadZipFile, zlib.error), zipfile.ZipFile(file) as archive:
            check_unpacked_size(path, archive)
            arrays = {name.removesuffix(".npy"): array_from(archive.read(name)) for name in archive.namelist()}
    yield from from_arrays(arrays)


def _header(file: IO[bytes], size: int) -> tuple[tuple[int, ...], bool, np.dtype]:
    """The shape, Fortran order and type. The file is left at the start of the data."""
    magic = file.read(8)
    if not magic.startswith(np.lib.format.MAGIC_PREFIX):
        is_pickle = magic.startswith(b"\x80")
        raise InputError("a pickle, which could run code, so it is not opened" if is_pickle else "not a NumPy file")
    read_header = np.lib.format.read_array_header_1_0 if magic[6:7] == b"\1" else np.lib.format.read_array_header_2_0
    try:
        shape, order, kind = read_header(file)
    except MemoryError:
        raise
    except Exception as error:  # the header is Python source, so a damaged one fails in many ways
        raise InputError(f"it is cut off, or its header is damaged ({error})") from error
    if kind.hasobject:
        raise InputError("it holds pickled objects, which could run code, so it is not opened")
    if min(shape, default=0) < 0 or file.tell() + math.prod(shape) * kind.itemsize > size:
        raise InputError(f"it is cut off: its header promises an array of shape {shape}")
    return shape, order, kind
