"""Starts Qt and runs the window."""

import os
import signal
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from platformdirs import user_data_path
from PySide6.QtCore import QBuffer, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from signstudio.app.window.main_window import MainWindow
from signstudio.app.window.state.gil import share_gil
from signstudio.app.window.state.studio import Studio
from signstudio.core.body.skeleton import REST_POSE
from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.audit import Audit
from signstudio.core.scene import drawing
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.figure import figure
from signstudio.core.scene.mannequin.mannequin import mannequin
from signstudio.core.support.atomic import write_bytes
from signstudio.core.support.errors import InputError


def start_qt() -> QApplication:
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 2) - 1)))  # torch leaves a core for drawing
    for number in (signal.SIGINT, signal.SIGTERM):  # Qt would swallow what a Python handler raises
        signal.signal(number, signal.SIG_DFL)
    share_gil(application := QApplication(["signstudio"]))
    return application


def open_window(files: list[Path], home: Path, model: str | None = None, language: str | None = None) -> MainWindow:
    """`home` is the folder for preferences and autosaves. The window is drawn before any slow work begins."""
    studio = Studio(home, model, language)
    window, session = MainWindow(studio), studio.session
    window.show()
    QApplication.processEvents()
    if not files:
        session.start(session.project.changed(text=session.example))
        window.text_box.selectAll()
    if not model:
        studio.documents.resume()
    window.files.open(files, language=session.language if language else None)
    studio.documents.worker.submit(_prepare_drawing, lambda _: None, lambda _: None)
    window.offer_recovery()
    studio.playhead.play()
    return window


def _prepare_drawing() -> None:
    """Build the mannequin and start the driver while the models load, or the first figure would stall the window."""
    resting = figure(mannequin(), Clip(REST_POSE[None]), 0)
    with suppress(InputError):  # without OpenGL, the panes say what is missing
        drawing.renderer().draw(resting, Camera(), (8, 8), None, fine=False)


def launch(files: list[Path], model: str | None, language: str | None, screenshot: Path | None) -> None:
    application = start_qt()
    if screenshot is None:
        _window = open_window(files, user_data_path("signstudio", appauthor=False), model, language)
        application.exec()
        return
    with TemporaryDirectory() as home:  # so that the picture is the same for everyone, and nothing is remembered
        window = open_window(files, Path(home), model, language)
        try:
            _save_screenshot(window, screenshot)
        finally:
            window.studio.session.history.setClean()
            window.close()


def wait_until_idle(studio: Studio) -> None:
    waker = QTimer(interval=50)
    waker.start()
    while studio.busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def _save_screenshot(window: MainWindow, path: Path) -> None:
    studio, faults = window.studio, list[str]()
    session, documents = studio.session, studio.documents
    documents.failed.connect(faults.append)
    documents.language_needed.disconnect()

    def refuse(file: Path) -> None:
        if str(file) != session.sentence.model:  # a generator can do without one
            faults.append(f"{file}: name its language with --language")

    documents.language_needed.connect(refuse)
    wait_until_idle(studio)
    if faults or session.problem:
        raise InputError("\n".join(faults) or session.problem)
    if rendering := session.rendering:
        studio.playhead.stop_at(_telling_frame(rendering.raw.report))
    window.text_box.deselect()
    for pane in window.stage.panes:
        pane.view.settle()
    QApplication.processEvents()
    if not window.grab().save(picture := QBuffer(), path.suffix.removeprefix(".").upper()):
        raise InputError(f"{path}: a screenshot is saved as .png or .jpg")
    write_bytes(path, bytes(picture.data().data()))


def _telling_frame(report: Audit) -> int:
    """One near the middle of a sign, that breaks a limit if any does."""
    centrality = np.zeros(len(report.clip))
    for start, end in [(span.start, span.end) for span in report.clip.spans] or [(0, len(centrality))]:
        centrality[start:end] = np.hanning(end - start + 2)[1:-1]
    return int((centrality * (0.2 + np.count_nonzero(report.excess, axis=1))).argmax())
