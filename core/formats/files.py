"""Reads and writes clips in the format that a file's extension names."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from signstudio.core.atomic import replacing
from signstudio.core.clip import Clip
from signstudio.core.errors import InputError, blame
from signstudio.core.formats import arrays, hdf5
from signstudio.core.formats.hints import Hints

READERS = {".h5": hdf5.read, ".hdf5": hdf5.read, ".npy": arrays.read}
WRITERS = {".h5": hdf5.write, ".hdf5": hdf5.write}


def load(path: str | Path, *, fps: float | None = None, aspect: float | None = None) -> list[Clip]:
    """The clips in a file. `fps` and `aspect` stand in for what the format does not store."""
    path = Path(path)
    with blame(path, *hdf5.DAMAGE, EOFError):
        reader = READERS.get(path.suffix.lower())
        if reader is None:
            raise InputError(f"the extension is none of {', '.join(READERS)}")
        if path.stat().st_size == 0:
            raise InputError("the file is empty")
        clips = reader(path, Hints(fps, aspect))
        if not clips:
            raise InputError("it holds no clips")
    return clips if reader is hdf5.read else [replace(clip, name=path.stem) for clip in clips]


def save(path: str | Path, clips: Clip | Iterable[Clip], *, overwrite: bool = False) -> None:
    """Write clips. They are added to a file that is already there, unless `overwrite` is set."""
    path = Path(path)
    with blame(path):
        writer = WRITERS.get(path.suffix.lower())
        if writer is None:
            raise InputError(f"the extension is none of {', '.join(WRITERS)}")
        existing = path if path.exists() and path.stat().st_size and not overwrite else None
        with replacing(path) as scratch:
            writer(scratch, [clips] if isinstance(clips, Clip) else clips, existing)
