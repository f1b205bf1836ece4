"""The few helpers that keep widgets alike, named for screen readers, and safe with users' text."""

from collections.abc import Callable
from html import escape
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
_SHARED_KEYS = ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y", "Ctrl+E", "Ctrl+K")  # a box has its own use for each


def plain_label(
    text: str = "", colour: QPalette.ColorRole | None = None, wrap: bool = False, bold: bool = False
) -> QLabel:
    """A label that never reads its text as markup, and never makes the window wider to fit it."""
    label = (QLabel if wrap else _ElidingLabel)(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    label.setObjectName("title" * bold)
    if colour is not None:
        label.setForegroundRole(colour)
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    label.setSizePolicy(policy)
    return label


def tip(text: str) -> str:
    """A tooltip that shows `text` as it is."""
    return text and f"<p style='white-space:pre-wrap'>{escape(text)}</p>"


def explained(widget: AnyWidget, name: str, explanation: str) -> AnyWidget:
    widget.setAccessibleName(name)
    widget.setToolTip(tip(explanation))
    return widget


def button(title: str, explanation: str, action: Callable[[], object]) -> QPushButton:
    """A click does not give it the focus, so Space still plays afterwards."""
    made = explained(QPushButton(title.replace("&", "&&")), title.rstrip("…"), explanation)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: action())
    return made


def tool(action: QAction) -> QToolButton:
    """A button for one of the menus' actions."""
    made = QToolButton()
    made.setObjectName("tool")
    made.setDefaultAction(action)
    made.setAccessibleName(action.text().replace("&", ""))
    return made


def row(*parts: QWidget | QLayout | None, spacing: int = 4) -> QBoxLayout:
    """None is a stretch."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing)


def column(*parts: QWidget | QLayout | None, spacing: int = 4) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing)


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area


def _box(direction: QBoxLayout.Direction, parts: tuple[QWidget | QLayout | None, ...], spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


class SharedKeys(QObject):
    """Makes a text or number box leave some keys to the window, whose history has every edit."""

    def __init__(self, box: QWidget) -> None:
        super().__init__(box)
        box.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        return isinstance(event, QKeyEvent) and QKeySequence(event.keyCombination()).toString() in _SHARED_KEYS


class _ElidingLabel(QLabel):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fitted = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, fitted)
