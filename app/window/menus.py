"""The menus and their shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from signstudio.app.window import dialogs
from signstudio.core.body.limits import load_limits
from signstudio.core.errors import InputError
from signstudio.core.scene.camera import VIEWS

if TYPE_CHECKING:
    from signstudio.app.window.main_window import MainWindow

ABOUT = (
    "signstudio signs glosses and joins sign clips.\n\nThe starter model knows 89 words of Indian Sign Language, from "
    "the INCLUDE recordings (Sridhar, Ganesan, Kumar and Khapra, 2020; CC BY 4.0).\n\n"
    "No Deaf signer has checked its output, and the figure has no face, which sign languages need for their grammar."
)


def build_menus(window: "MainWindow") -> QAction:
    """Returns the export action, which is available only while the sentence is signed as it stands."""
    session, documents, playhead, viewpoint = window.session, window.documents, window.playhead, window.viewpoint

    file = window.menuBar().addMenu("&File")
    _add(file, "&Open…", "Ctrl+O", lambda: documents.open(dialogs.ask_clips(window, "Open")))
    _add(
        file,
        "&Add clips to the sentence…",
        "Ctrl+Shift+O",
        lambda: documents.open(dialogs.ask_clips(window, "Add"), True),
    )
    _add(file, "Open a lexicon &folder…", "", lambda: documents.open(dialogs.ask_folder(window, "Lexicon")))
    lexicons = "Lexicons (*.zip *.csv *.tsv)"
    _add(
        file, "Open a lexicon &zip or index…", "", lambda: documents.open(dialogs.ask_file(window, "Lexicon", lexicons))
    )
    _add(file, "&Close the lexicons", "", lambda: session.use(session.sentence.model, (), None))
    _add(
        file, "Open a &model…", "", lambda: documents.open(dialogs.ask_file(window, "Model", "Models (*.safetensors)"))
    )
    _add(file, "Open a &limit table…", "", partial(_open_limits, window))
    file.addSeparator()
    export = _add(file, "&Export…", "Ctrl+E", window.export)
    file.addSeparator()
    _add(file, "&Quit", "Ctrl+Q", window.close)

    play = window.menuBar().addMenu("&Play")
    _add(play, "&Play or pause", "Space", lambda: playhead.play(not playhead.playing))
    _add(play, "Frame &back", "Left", lambda: playhead.stop_at(playhead.frame - 1))
    _add(play, "Frame &on", "Right", lambda: playhead.stop_at(playhead.frame + 1))
    _add(play, "&First frame", "Home", lambda: playhead.stop_at(0))
    _add(play, "&Last frame", "End", lambda: playhead.stop_at(playhead.frames))
    _add(play, "Next &violation", "Ctrl+J", partial(_next_violation, window))
    _add(play, "Type &glosses", "Ctrl+L", window.gloss_box.setFocus)

    view = window.menuBar().addMenu("&View")
    for number, (name, camera) in enumerate(VIEWS.items(), start=1):
        _add(view, f"&{name.title()}", f"Ctrl+{number}", partial(viewpoint.look, camera))
    _add(view, "Zoom &in", "Ctrl+=", lambda: viewpoint.look(viewpoint.camera.zoomed(1.25)))
    _add(view, "Zoom &out", "Ctrl+-", lambda: viewpoint.look(viewpoint.camera.zoomed(0.8)))

    _add(window.menuBar().addMenu("&Help"), "&About", "", lambda: QMessageBox.about(window, "signstudio", ABOUT))
    return export


def _add(menu: QMenu, title: str, shortcut: str, action: Callable[[], object]) -> QAction:
    entry = menu.addAction(title)
    entry.setShortcut(QKeySequence(shortcut))
    entry.triggered.connect(lambda: action())
    return entry


def _open_limits(window: "MainWindow") -> None:
    for path in dialogs.ask_file(window, "Limit table", "Limit tables (*.toml)"):
        try:
            window.session.change_refinement(limits=load_limits(path))
        except InputError as error:
            window.notice.show_fault(str(error))


def _next_violation(window: "MainWindow") -> None:
    if rendering := window.session.rendering:
        broken = np.flatnonzero((rendering.off.violations + rendering.on.violations).any(axis=1))
        if len(broken):
            window.playhead.stop_at(int(broken[np.searchsorted(broken, window.playhead.frame, "right") % len(broken)]))
