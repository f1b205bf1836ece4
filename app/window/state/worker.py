"""Runs slow work off the window's thread."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from signstudio.app.window.state.gil import preload_torch
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import watching


class _Cancelled(BaseException):
    pass


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    cancelled: bool = False


class Worker(QObject):
    """Does one job at a time, in order. `done` and `failed` run on the window's thread, and never after `cancel`."""

    busy_changed = Signal(bool)
    progressed = Signal(str, float)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, "signstudio", preload_torch)
        self._jobs: list[_Job] = []
        self._closed = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def submit(self, work: Callable[[], Any], done: Callable[[Any], object], failed: Callable[[str], object]) -> None:
        if self._closed:
            return
        self._jobs.append(job := _Job(work, done, failed))
        self._pool.submit(self._run, job)
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        for job in self._jobs:
            job.cancelled = True
        self._jobs.clear()
        self.busy_changed.emit(False)

    def close(self) -> None:
        self._closed = True
        self.cancel()
        self._pool.shutdown()

    def _run(self, job: _Job) -> None:
        said = None

        def watch(task: str, share: float) -> None:
            nonlocal said
            if job.cancelled:
                raise _Cancelled
            if (news := (task, round(share, 2))) != said:
                said = news
                self.progressed.emit(*news)

        try:
            if not job.cancelled:
                with watching(watch):
                    self._ended.emit(job, job.done, job.work())
        except _Cancelled:
            pass
        except InputError as error:
            self._ended.emit(job, job.failed, str(error))
        except Exception as error:  # a fault of ours must not leave the window waiting for ever
            logging.getLogger(__name__).exception("A job failed")
            self._ended.emit(job, job.failed, f"Something went wrong in signstudio itself: {error!r}")

    def _deliver(self, job: _Job, callback: Callable[[Any], object], outcome: object) -> None:
        if not job.cancelled:
            self._jobs.remove(job)
            try:
                callback(outcome)
            except InputError as error:
                job.failed(str(error))
            finally:
                self.busy_changed.emit(self.busy)
