"""The questions that opening and exporting ask."""

import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from signstudio.core.formats.files import in_the_way
from signstudio.core.formats.registry import HDF5, PICTURES, READABLE, WRITABLE, Format, format_of
from signstudio.core.paths import file_name

SIDE_BY_SIDE = "side by side"


def _filter(name: str, *formats: Format) -> str:
    return f"{name} ({' '.join(f'*{extension}' for each in formats for extension in each.extensions)})"


def ask_clips(parent: QWidget, title: str) -> list[Path]:
    filters = [_filter("All clips", *READABLE), *(_filter(each.name, each) for each in READABLE), "All files (*)"]
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", ";;".join(filters))[0]]


def ask_file(parent: QWidget, title: str, filters: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileName(parent, title, "", filters)[:1] if name]


def ask_folder(parent: QWidget, title: str) -> list[Path]:
    return [Path(name) for name in [QFileDialog.getExistingDirectory(parent, title)] if name]


def ask_language(parent: QWidget, languages: list[str]) -> str | None:
    question = "This lexicon holds several sign languages. Use:"
    language, accepted = QInputDialog.getItem(parent, "Sign language", question, languages, editable=False)
    return language if accepted else None


def ask_export(parent: QWidget, name: str) -> tuple[Path, bool] | None:
    """The path, and whether a picture should show both sides."""
    filters = [_filter(each.name, each) for each in WRITABLE]
    filters += [_filter(f"{each.name}, {SIDE_BY_SIDE}", each) for each in PICTURES]
    unconfirmed = QFileDialog.Option.DontConfirmOverwrite
    text, chosen = QFileDialog.getSaveFileName(
        parent, "Export", file_name(name), ";;".join(filters), options=unconfirmed
    )
    if not text:
        return None
    if not any(Path(text).suffix.lower() in each.extensions for each in WRITABLE):
        text += next(iter(re.findall(r"\*(\.\w+)", chosen)), HDF5.extensions[0])
    return Path(text), SIDE_BY_SIDE in chosen


def ask_overwrite(parent: QWidget, path: Path) -> bool | None:
    """True to replace what is there, False to keep it, None to cancel."""
    if not (taken := in_the_way(path)):
        return False
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText, icon=QMessageBox.Icon.Question)
    box.setWindowTitle("Export")
    box.setText(f"{', '.join(file.name for file in taken)}: there is something there already.")
    add = box.addButton("Add to it", QMessageBox.ButtonRole.AcceptRole) if format_of(path, WRITABLE) == HDF5 else None
    replace = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(add or cancel)
    box.exec()
    return None if box.clickedButton() is cancel else box.clickedButton() is replace


def ask_to_abandon_export(parent: QWidget) -> bool:
    question = "An export is still being written. Close the window and abandon it?"
    return QMessageBox.question(parent, "Export", question) == QMessageBox.StandardButton.Yes
