"""Colours, and the few helpers that keep widgets alike."""

from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy, QWidget

from signstudio.core.scene.figure import BACKGROUND

BAD, GOOD, FAINT, ACCENT = "#ff6b86", "#6fd69a", "#a3abba", "#3f7fd9"
STAGE = QColor.fromRgbF(*BACKGROUND).name()
ORIGINS = {"generated": "#3a68ad", "lexicon": "#2d7f63", "spelled": "#7b55ab", "clip": "#a1672b", "recorded": "#a1672b"}

AnyWidget = TypeVar("AnyWidget", bound=QWidget)


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    palette, role = QPalette(QColor("#3a404d"), QColor("#272b34")), QPalette.ColorRole
    colours = {role.Base: STAGE, role.Highlight: ACCENT, role.PlaceholderText: FAINT, role.Accent: ACCENT}
    for part, colour in colours.items():
        palette.setColor(part, QColor(colour))
    for part in (role.Text, role.ButtonText, role.WindowText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor("#79808d"))
    application.setPalette(palette)
    application.setStyleSheet(
        f"""
        #pane {{ background: {STAGE}; border-radius: 6px; }}
        #title {{ font-weight: bold; }}
        #faint {{ color: {FAINT}; }}
        #bad {{ color: {BAD}; }}
        QGroupBox {{ font-weight: bold; border: 0; border-top: 1px solid #3a404d; margin-top: 22px; }}
        QGroupBox::title {{ subcontrol-origin: margin; top: 3px; }}
        """
    )


def plain_label(text: str = "", name: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup, and never makes the window wider to fit it."""
    label = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    label.setObjectName(name)
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    label.setSizePolicy(policy)
    return label


def explained(widget: AnyWidget, name: str, explanation: str) -> AnyWidget:
    widget.setAccessibleName(name)
    widget.setToolTip(f"<p>{escape(explanation)}</p>")
    return widget
