"""Starts, stops and watches a training run. It runs the same commands as a terminal would, in other processes."""

import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, QTimer, Signal

from signstudio.app.window.state.session import Session
from signstudio.app.window.state.worker import Worker
from signstudio.core.errors import InputError, blame
from signstudio.core.models.header import Kind, read_header
from signstudio.core.training.status import Progress, Status, ask_to_stop, read_config, read_status

POLL = 700  # milliseconds
TEACH = "teach"  # in place of a preset: go on from the sentence's model
LATEST = "latest.safetensors"
# Hidden, so that the run folder still counts as empty.
CORPUS, OUTPUT = ".corpus.h5", ".output.txt"


@dataclass
class Recipe:
    data: str = ""  # a folder of clips, or a corpus
    run: str = ""
    kind: str = "generator"
    preset: str = TEACH
    steps: int | None = None


class Training(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.worker = session, Worker(self)
        self.folder: Path | None = None
        self.status: Status | None = None
        self.fault, self.following, self.new_glosses = "", True, list[str]()
        self.prepared = ""  # what prepare said, which names any files that it left out
        self._process: subprocess.Popen[bytes] | None = None
        self._queued: list[list[str]] = []
        self._stopping, self._followed = False, 0
        self._timer = QTimer(self, interval=POLL)
        self._timer.timeout.connect(self._poll)

    @property
    def owned(self) -> bool:
        """Whether a process that this window started is at work."""
        return self._process is not None

    @property
    def running(self) -> bool:
        return self.owned or bool(self.status and self.status.running)

    @property
    def preparing(self) -> bool:
        return bool(self._queued)

    @property
    def phase(self) -> str:
        if self.running:
            started = self.status and self.status.running
            return (
                "Stopping"
                if self._stopping
                else "Training"
                if started
                else "Preparing the clips"
                if self.preparing
                else "Starting"
            )
        if self.status:
            return "Finished" if self.step >= self.status.steps else "Stopped"
        return ""

    @property
    def step(self) -> int:
        return self.status.log[-1].step if self.status and self.status.log else 0

    def start(self, recipe: Recipe) -> None:
        data, run = (Path(text.strip()).expanduser().absolute() for text in (recipe.data, recipe.run))
        try:
            if not recipe.data.strip() or not data.exists():
                raise InputError("Choose a folder of clips or a corpus file to train on.")
            if not recipe.run.strip() or any(run.glob("[!.]*")):
                raise InputError("Name a new or empty run folder. To go on with an old run, open it.")
            with blame(run):
                run.mkdir(parents=True, exist_ok=True)
        except InputError as error:
            self._fail(str(error))
            return
        corpus = data if data.is_file() and data.suffix.lower() in (".h5", ".hdf5") else run / CORPUS
        start = (
            ["--init", self.session.sentence.model or "starter"]
            if recipe.preset == TEACH
            else ["--preset", recipe.preset]
        )
        self.attach(run)
        self._queued = [["prepare", str(data), "-o", str(corpus), "--overwrite"]] * (corpus != data)
        self._queued.append(["train", recipe.kind, str(corpus), "-o", str(run), *start, *_steps(recipe.steps)])
        self._launch()

    def resume(self, steps: int | None) -> None:
        if self.status and not self.running:
            self._queued = [
                ["train", self.status.kind, self.status.corpus, "-o", str(self.folder), "--resume", *_steps(steps)]
            ]
            self._launch()

    def attach(self, folder: Path) -> None:
        """Watch a run, whoever started it."""
        self.worker.cancel()
        self.folder, self.status, self.fault, self._stopping, self._followed = folder.absolute(), None, "", False, 0
        self.new_glosses, self.prepared = [], ""
        self._timer.start()
        QTimer.singleShot(0, self, self._poll)
        self.changed.emit()

    def stop(self) -> None:
        """A run writes a checkpoint first. Before its first step, there is nothing to keep."""
        self._stopping, self._queued = True, []
        try:
            if self.folder and read_config(self.folder) and read_status(self.folder).running:
                ask_to_stop(self.folder)
            elif self._process:
                self._process.terminate()
        except InputError as error:
            self.fault = str(error)
        self.changed.emit()

    def follow(self, following: bool) -> None:
        self.following, self._followed = following, 0
        self.changed.emit()

    def close(self) -> None:
        self._timer.stop()
        self.worker.close()

    def _launch(self) -> None:
        """The process has its own session and writes to a file, so it can outlive the window."""
        assert self.folder
        command, self.fault, self._stopping = [sys.executable, "-m", "signstudio.app", *self._queued.pop(0)], "", False
        try:
            with blame(self.folder), (self.folder / OUTPUT).open("wb") as output:
                self._process = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
                )
        except InputError as error:
            self._queued, self.fault = [], str(error)
        self.changed.emit()

    def _poll(self) -> None:
        if self.folder and not self.worker.busy:
            folder, ended = self.folder, self._process.poll() if self._process else None
            self.worker.submit(
                lambda: _look_at(folder),
                lambda status: self._update(status, ended),
                lambda message: self._update(None, ended, message),
            )

    def _update(self, status: Status | None, ended: int | None, fault: str = "") -> None:
        """`ended` is how the process had exited before the status was read."""
        self.status, self.fault = status, fault or self.fault
        if ended is not None:
            self._process = None
            if ended and not self._stopping:
                self._queued, self.fault = [], self._last_words(ended)
            elif self._queued:
                *left_out, summary = self._output() or [""]
                more = f"{len(left_out) - 3} more files were left out." * (len(left_out) > 3)
                self.prepared = "\n".join(
                    filter(None, [*left_out[:3], more, summary.replace(f" to {self.folder}/{CORPUS}", "")])
                )
                self._launch()
        self._stopping &= self.running
        if self._stopping:
            self.stop()  # a run that was only just starting may have missed it
        if status and self.following:
            self._take_up_checkpoint(status)
        self.changed.emit()

    def _take_up_checkpoint(self, status: Status) -> None:
        assert self.folder
        latest, session = self.folder / LATEST, self.session
        if not latest.exists() or session.worker.busy or (stamp := latest.stat().st_mtime_ns) == self._followed:
            return
        first, self._followed, library = not self._followed, stamp, session.library

        def use(_: object) -> None:
            session.refresh()
            if first and self.following:
                known = session.parser.vocabulary
                session.edit("following the run", **dict(session.project.with_model(status.kind, str(latest))))
                self.new_glosses = [
                    gloss for gloss in session.parser.vocabulary if gloss not in known
                ] or self.new_glosses

        self.worker.submit(lambda: library.reload(status.kind, str(latest)), use, self._fail)

    def _output(self) -> list[str]:
        with suppress(OSError):
            return Path(self.folder or "", OUTPUT).read_text(errors="replace").strip().splitlines()
        return []

    def _last_words(self, code: int) -> str:
        lines = self._output()
        return lines[-1].removeprefix("Error: ") if lines and code > 0 else f"The process was ended (code {code})."

    def _fail(self, message: str) -> None:
        self.fault = message
        self.changed.emit()


def _look_at(folder: Path) -> Status | None:
    """None for a run that the window has begun, but that has not reached its first step."""
    import_module("pyqtgraph")  # the curves need it, and importing it on the window's thread would stall playback
    if (folder / OUTPUT).exists() and not read_config(folder):
        return None
    status = read_status(folder)
    if not status.running and (folder / LATEST).exists():  # the log has only some steps, and may lack the last
        step = read_header(folder / LATEST, cast(Kind, status.kind)).step
        status.log.extend([Progress(step, {}, None)] * all(logged.step < step for logged in status.log))
    return status


def _steps(steps: int | None) -> list[str]:
    return [] if steps is None else ["--steps", str(steps)]
