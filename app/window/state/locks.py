"""Lock files, by which a window tells the others that it is still open."""

from pathlib import Path

from PySide6.QtCore import QLockFile


def lock_at(path: Path) -> QLockFile:
    lock = QLockFile(str(path))
    lock.setStaleLockTime(0)  # it is stale only once its process has ended
    return lock


def is_abandoned(path: Path) -> bool:
    """Whether no running window holds the lock. One that a crash left behind is removed."""
    lock = lock_at(path)
    abandoned = lock.tryLock(0)
    lock.unlock()
    return abandoned
