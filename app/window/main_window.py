"""Lays the window out and connects its parts."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMainWindow, QPushButton, QScrollArea, QVBoxLayout, QWidget

from signstudio.app.window import dialogs
from signstudio.app.window.activity import Activity
from signstudio.app.window.documents import Documents
from signstudio.app.window.gloss_box import GlossBox
from signstudio.app.window.menus import build_menus
from signstudio.app.window.notice import Notice
from signstudio.app.window.opengl import samples_to_use
from signstudio.app.window.pane import Pane
from signstudio.app.window.playhead import Playhead
from signstudio.app.window.session import Session
from signstudio.app.window.settings import refiner_form, sentence_form
from signstudio.app.window.sign_form import SignForm
from signstudio.app.window.style import explained
from signstudio.app.window.transport import Transport
from signstudio.app.window.viewpoint import Viewpoint
from signstudio.core.scene.shot import Shot

SIZE = QSize(1400, 900)
SIDEBAR = 290  # pixels


class MainWindow(QMainWindow):
    def __init__(self, session: Session, still: bool = False) -> None:
        super().__init__()
        self.setWindowTitle("signstudio")
        self.setAcceptDrops(True)
        self.session, self.documents = session, Documents(session)
        self.playhead, self.viewpoint = Playhead(self), Viewpoint(self)
        self.gloss_box, self.notice = GlossBox(session), Notice(session)
        samples = samples_to_use(still)
        self.off, self.on = Pane(self.viewpoint, samples), Pane(self.viewpoint, samples)
        self.transport = Transport(session, self.playhead)
        self.forms = sentence_form(session), refiner_form(session), SignForm(session)
        self.export_button = explained(QPushButton("Export…"), "Export", "Save the refined clip in any format (Ctrl+E)")
        self.activity = Activity(self.documents)
        self._shown_text = ""
        self._export_action = build_menus(self)
        self._lay_out()

        self.export_button.clicked.connect(self.export)
        self.playhead.moved.connect(self._show_frame)
        self.documents.failed.connect(self.notice.show_fault)
        self.documents.language_needed.connect(self._choose_language)
        session.rendered.connect(self._show_rendering)
        session.changed.connect(self._offer_export)
        session.changed.emit()
        self.playhead.play()
        self.gloss_box.setFocus()

    def _lay_out(self) -> None:
        top, panes, stage, whole = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(), QHBoxLayout()
        top.addWidget(self.gloss_box, 1)
        top.addWidget(self.export_button)
        self.export_button.setMinimumHeight(self.gloss_box.sizeHint().height())
        panes.addWidget(self.off, 1)
        panes.addWidget(self.on, 1)
        stage.addLayout(top)
        stage.addWidget(self.notice)
        stage.addLayout(panes, 1)
        stage.addWidget(self.transport)

        forms = QWidget()
        column = QVBoxLayout(forms)
        column.setContentsMargins(6, 0, 4, 0)
        for form in self.forms:
            column.addWidget(form)
        column.addStretch()
        sidebar = QScrollArea(widgetResizable=True)
        sidebar.setFrameShape(QFrame.Shape.NoFrame)
        sidebar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        sidebar.setWidget(forms)
        sidebar.setFixedWidth(SIDEBAR * max(self.fontMetrics().height(), 15) // 15)
        side = QVBoxLayout()
        side.addWidget(sidebar, 1)
        side.addWidget(self.activity)

        whole.addLayout(stage, 1)
        whole.addLayout(side)
        self.setCentralWidget(centre := QWidget())
        centre.setLayout(whole)
        self.resize(self.screen().availableSize().boundedTo(SIZE))

    def export(self) -> None:
        if (rendering := self.session.current) and (answer := dialogs.ask_export(self, rendering.on.clip.name)):
            path, both = answer
            if (overwrite := dialogs.ask_overwrite(self, path)) is not None:
                self.documents.export(path, overwrite, Shot(self.viewpoint.camera, both, frame=self.playhead.frame))

    def _offer_export(self) -> None:
        for control in (self.export_button, self._export_action):
            control.setEnabled(self.session.current is not None)

    def _show_rendering(self) -> None:
        rendering = self.session.rendering
        assert rendering
        refiner = rendering.sentence.refinement.refiner
        self.off.show_clip("Refiner off", rendering.off)
        self.on.show_clip("Refiner off" if refiner == "off" else f"Refiner on: {refiner}", rendering.on)
        self.playhead.set_length(len(rendering.on.clip), rendering.on.clip.fps)
        if rendering.text != self._shown_text and self.playhead.playing:
            self.playhead.seek(0)
        self._shown_text = rendering.text

    def _show_frame(self) -> None:
        for pane in (self.off, self.on):
            pane.show_frame(self.playhead.frame)

    def _choose_language(self, lexicon: Path, languages: list[str]) -> None:
        if language := dialogs.ask_language(self, languages):
            self.documents.open([lexicon], language=language)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()], append=True
        )
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.documents.exporting and not dialogs.ask_to_abandon_export(self):
            event.ignore()
            return
        self.playhead.play(False)
        self.documents.worker.close()
        self.session.worker.close()
