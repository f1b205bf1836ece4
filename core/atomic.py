"""Writes that either finish or leave the old file as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from signstudio.core.errors import blame

SCRATCH = ".signstudio-"  # starts the name of a file that is being written


@contextmanager
def replacing(path: Path, companions: Sequence[str] = ()) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds.

    Files written beside it with the `companions` extensions are moved into place with it.
    """
    target = path.resolve()
    scratch = target.with_name(f"{SCRATCH}{secrets.token_hex(4)}{path.suffix.lower()}")
    moves = [(scratch.with_suffix(suffix), path.with_suffix(suffix)) for suffix in companions] + [(scratch, target)]
    try:
        scratch.touch(exist_ok=False)
        yield scratch
        for new, old in moves:
            with new.open("rb+") as file:
                os.fsync(file.fileno())
            if old.exists():
                shutil.copymode(old, new)
        for new, old in moves:
            new.replace(old)
    finally:
        for new, _ in moves:
            if new.exists():
                new.unlink()


def write_text(path: Path, text: str) -> None:
    with blame(path), replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
