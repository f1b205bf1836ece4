"""The box that the sentence is typed in. It completes glosses and underlines unknown ones."""

import re

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCompleter, QLineEdit

from signstudio.app.window.state.session import Session
from signstudio.app.window.widgets.controls import SharedKeys, explained
from signstudio.app.window.widgets.theme import faded, theme
from signstudio.core.sentences.parser import GENERATED, MAX_CHARACTERS, PAUSES

_BEFORE_WORD = rf"[\s\]{re.escape(GENERATED + ''.join(PAUSES).replace('.', ''))}]"  # a full stop may be part of a gloss
_CHOOSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class GlossBox(QLineEdit):
    finished = Signal()  # the user wants the keys back for playing

    def __init__(self, session: Session) -> None:
        super().__init__(placeholderText="Type glosses, or drop sign clips or a lexicon here", clearButtonEnabled=True)
        self.session, self._glosses, self._listed = session, QStringListModel(self), None
        explained(self, "Glosses", "The signs to make, in order. A comma or full stop is a pause; [name] is a clip.")
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.45)
        self.setFont(font)
        self.setTextMargins(6, 5, 6, 5)
        self.setMaxLength(MAX_CHARACTERS + 1)  # one over, so that a longer text is refused rather than cut
        self.setObjectName("glosses")
        SharedKeys(self)
        self.setAcceptDrops(False)  # the window takes them

        self.completions = QCompleter(self._glosses, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        self.completions.setWidget(self)
        self.completions.activated.connect(self._complete)
        self.textChanged.connect(self._typed)
        self.textEdited.connect(self._offer)
        session.changed.connect(self._follow)

    def _typed(self, text: str) -> None:
        if text != self.session.text:
            self.session.set_text(text)

    def _follow(self) -> None:
        if self.text() != self.session.text:
            with QSignalBlocker(self):  # what the box makes of the text is no edit of the user's
                self.setText(self.session.text)
        self.update()

    def _word_at_cursor(self) -> tuple[str, str, str]:
        """The text before the word being typed, its part up to the cursor, and the text after it."""
        cursor = len(self.text().encode("utf-16-le")[: 2 * self.cursorPosition()].decode("utf-16-le", "ignore"))
        head, tail = self.text()[:cursor], self.text()[cursor:]
        typed = re.split(_BEFORE_WORD, head)[-1]
        return head.removesuffix(typed), typed, re.sub(r"^[^\s,.]*", "", tail)

    def _offer(self) -> None:
        if self._listed is not self.session.known:
            self._listed = self.session.known  # type: ignore[assignment]
            self._glosses.setStringList(list(self.session.known))
        _, typed, _ = self._word_at_cursor()
        self.completions.setCompletionPrefix(typed)
        popup = self.completions.popup()
        assert popup
        if typed and self.completions.completionCount() > (typed in self.session.known):
            below = self.cursorRect().translated(-self.fontMetrics().horizontalAdvance(typed), 8)
            below.setWidth(260)
            self.completions.complete(below)
            popup.setCurrentIndex(self.completions.completionModel().index(0, 0))
        else:
            popup.hide()

    def _complete(self, gloss: str) -> None:
        before, _, after = self._word_at_cursor()
        done = before + gloss + " " * (not after)
        self.setText(done + after)
        self.setCursorPosition(len(done.encode("utf-16-le")) // 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completions.popup()
        if popup and popup.isVisible() and event.key() in _CHOOSING_KEYS:
            event.ignore()  # leaves it to the completer
        elif event.key() == Qt.Key.Key_Escape and not (popup and popup.isVisible()):
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        for own_history in menu.actions()[:3]:  # the window's undo has every edit
            menu.removeAction(own_history)
        menu.exec(event.globalPos())
        menu.deleteLater()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        advance, cursor = self.fontMetrics().horizontalAdvance, self.cursorRect()
        left = cursor.center().x() + 1 - advance(self.text(), self.cursorPosition())
        with QPainter(self) as painter:
            painter.setPen(QPen(QColor(theme().bad), 2))
            for word in self.session.unknown[:100]:
                start, width = left + advance(self.text()[: word.start]), advance(word.text)
                painter.fillRect(start, cursor.top(), width, cursor.height(), faded(theme().bad, 0.2))
                painter.drawLine(start, cursor.bottom(), start + width, cursor.bottom())
