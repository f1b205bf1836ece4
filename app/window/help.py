"""The Help menu's pages."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QMessageBox, QTreeWidget, QTreeWidgetItem

from signstudio.app.window.widgets.controls import column, explained

ABOUT = (
    "signstudio signs glosses and joins sign clips.\n\nThe starter model knows 89 words of Indian Sign Language, from "
    "the INCLUDE recordings (Sridhar, Ganesan, Kumar and Khapra, 2020; CC BY 4.0).\n\n"
    "No Deaf signer has checked its output, and the figure has no face, which sign languages need for their grammar."
)
OTHER_INPUT = {
    "Play the sentence from its start": "Enter, in the text box",
    "Start a new line": "Shift+Enter, in the text box",
    "Give the plain keys back to playback": "Esc, in the text box",
    "Orbit, pan and zoom a figure": "drag, Shift-drag, scroll",
    "Select a joint": "click it, its cell or its row",
    "Select several signs": "Ctrl-click or Shift-click them",
    "Reorder a sign": "drag it",
    "Trim or retime a sign": "drag or Shift-drag its end",
    "Lengthen a transition": "drag it",
    "Loop a range": "Shift-drag the ruler",
    "Zoom or scroll the timeline": "scroll, Shift-scroll",
}


def show_about(window: QMainWindow) -> None:
    QMessageBox.about(window, "signstudio", ABOUT)


def show_shortcuts(window: QMainWindow) -> None:
    """The list is read from the menus, so it cannot fall behind them."""
    groups = {
        menu.title().replace("&", ""): {
            action.text().replace("&", ""): action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            for action in menu.actions()
            if not action.shortcut().isEmpty()
        }
        for menu in window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
    }
    tree = explained(QTreeWidget(columnCount=2), "Keys and mouse", "Every shortcut, by menu.")
    for title, entries in (groups | {"Mouse and typing": OTHER_INPUT}).items():
        if entries:
            QTreeWidgetItem(tree, [title]).addChildren([QTreeWidgetItem(list(entry)) for entry in entries.items()])
    tree.setHeaderHidden(True)
    tree.expandAll()
    tree.resizeColumnToContents(0)
    dialog = QDialog(window)
    dialog.setWindowTitle("Keys and mouse")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(tree))
    dialog.resize(560, 640)
    dialog.show()
