import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QFileDialog

from signstudio.app.window.launch import open_window


class User:
    """Drives the real window as a person would."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.qtbot, self.monkeypatch, self.session = window, qtbot, monkeypatch, window.session

    @property
    def clip(self):
        return self.window.on.report.clip

    def wait(self):
        self.qtbot.waitUntil(
            lambda: not (self.window.documents.worker.busy or self.session.worker.busy), timeout=60_000
        )

    def type(self, text):
        self.window.gloss_box.selectAll()
        self.qtbot.keyClicks(self.window.gloss_box, text)
        self.window.gloss_box.completions.popup().hide()
        self.wait()

    def control(self, name):
        return next(form.controls[name] for form in self.window.forms if name in form.controls)

    def set(self, name, value):
        control = self.control(name)
        assert control.isVisible()
        getattr(control, {bool: "setChecked", str: "setCurrentText"}.get(type(value), "setValue"))(value)
        self.wait()

    def click(self, widget, **where):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **where)
        self.wait()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(
                QPointF(300, 300), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
            )
            QApplication.sendEvent(self.window, event)
        self.wait()

    def export(self, path, chosen_filter=""):
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), chosen_filter))
        self.click(self.window.export_button)

    def open(self, *paths):
        self.monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, paths)), ""))
        self.window.menuBar().actions()[0].menu().actions()[0].trigger()
        self.wait()

    def pixels(self, pane):
        image = pane.view.grabFramebuffer().convertToFormat(QImage.Format.Format_RGBX8888)
        return np.array(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., :3].astype(int)


@pytest.fixture
def user(qtbot, monkeypatch):
    threads = set(threading.enumerate())
    window = open_window([])
    qtbot.addWidget(window)
    qtbot.waitExposed(window)
    user = User(window, qtbot, monkeypatch)
    user.wait()
    yield user
    window.close()
    assert set(threading.enumerate()) <= threads
