"""Tells whether a file has changed since it was read or written."""

from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    modified: int  # nanoseconds
    size: int
    inode: int  # a file that is replaced gets another, however coarse the disk's clock


def stamp_of(path: Path) -> Stamp | None:
    """None if the file is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ino)
