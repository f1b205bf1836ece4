"""Keeps a copy of unsaved work, and finds the copies that a crash left behind."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from signstudio.app.window.state.documents import Documents
from signstudio.app.window.state.locks import is_abandoned, lock_at
from signstudio.app.window.state.worker import Worker
from signstudio.core.projects.project import SUFFIX

DELAY = 2000  # milliseconds of work that a crash can cost


class Autosave(QObject):
    """Each window has its own copy, and a lock beside it that tells other windows that it is still open."""

    def __init__(self, documents: Documents, folder: Path) -> None:
        super().__init__(documents)
        self.documents, self.worker, self.path = documents, Worker(self), folder / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock, self._warned = lock_at(self.path.with_suffix(".lock")), False
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.write)
        history = documents.session.history
        history.indexChanged.connect(self._schedule)
        history.cleanChanged.connect(self._schedule)

    def abandoned(self) -> list[Path]:
        """The copies of windows that are gone, the newest first."""
        found = {}
        for path in self.path.parent.glob(f"[!.]*{SUFFIX}"):
            if is_abandoned(path.with_suffix(".lock")):
                with suppress(OSError):
                    found[path] = path.stat().st_mtime
        return sorted(found, key=found.__getitem__, reverse=True)

    def recover(self, path: Path) -> None:
        """The copy becomes this window's own."""

        def adopt() -> None:
            from signstudio.core.projects.file import move_project  # brings h5py

            with suppress(OSError):
                self._claim()
                move_project(path, self.path)

        self.documents.open_project(path, adopt, autosaved=True)

    def write(self) -> None:
        if self.worker.busy:
            self._schedule()
        elif self.documents.unsaved:
            self._claim()
            self.worker.submit(self.documents.writer(self.path, beside=True), lambda _: None, self._warn)
        else:
            discard(self.path)

    def close(self) -> None:
        self.documents.session.history.blockSignals(True)
        self._timer.stop()
        self.worker.close()
        discard(self.path)
        self._lock.unlock()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _claim(self) -> None:
        if not self._lock.isLocked():
            with suppress(OSError):  # writing will then fail, and say why
                self.path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)

    def _warn(self, message: str) -> None:
        if not self._warned:
            self.documents.failed.emit(f"Autosave is not working, so save your project yourself. {message}")
        self._warned = True


def discard(path: Path) -> None:
    if path.exists():
        from signstudio.core.projects.file import remove_project  # brings h5py

        with suppress(OSError):
            remove_project(path)
