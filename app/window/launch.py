"""Starts Qt and runs the window."""

import os
import signal
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from signstudio.app.window.main_window import MainWindow
from signstudio.app.window.session import Session
from signstudio.app.window.style import apply_theme
from signstudio.core.atomic import replacing
from signstudio.core.body.audit import Audit
from signstudio.core.errors import InputError, blame


def open_window(
    files: list[Path], model: str | None = None, language: str | None = None, still: bool = False
) -> MainWindow:
    session = Session(model, language)
    window = MainWindow(session, still)
    window.show()
    if files:
        window.documents.open(files)
    else:
        session.set_text(session.example)
        window.gloss_box.selectAll()
    return window


def launch(files: list[Path], model: str | None, language: str | None, screenshot: Path | None) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 2) - 1)))  # torch leaves a core for drawing
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = QApplication(["signstudio"])
    apply_theme(application)
    window = open_window(files, model, language, still=screenshot is not None)
    if screenshot is None:
        application.exec()
        return
    try:
        _save_screenshot(window, screenshot)
    finally:
        window.close()


def _save_screenshot(window: MainWindow, path: Path) -> None:
    session, documents, faults = window.session, window.documents, list[str]()
    documents.failed.connect(faults.append)
    documents.language_needed.disconnect()
    documents.language_needed.connect(lambda file, names: faults.append(f"{file}: set --language to one of {names}"))
    while documents.worker.busy or session.worker.busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    if faults or session.problem:
        raise InputError("\n".join(faults) or session.problem)
    if rendering := session.rendering:
        window.playhead.stop_at(_telling_frame(rendering.off))
    window.gloss_box.deselect()
    QApplication.processEvents()
    with blame(path), replacing(path) as scratch:
        if not window.grab().save(str(scratch)):
            raise InputError("a screenshot is saved as .png or .jpg")


def _telling_frame(report: Audit) -> int:
    """One near the middle of a sign, that breaks a limit if any does."""
    centrality = np.zeros(len(report.clip))
    for start, end in [(span.start, span.end) for span in report.clip.spans] or [(0, len(centrality))]:
        centrality[start:end] = np.hanning(end - start + 2)[1:-1]
    return int((centrality * (0.2 + np.count_nonzero(report.violations, axis=1))).argmax())
