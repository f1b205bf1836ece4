"""All that the window can be told to do, by name. Menus, buttons and keys go through these."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from signstudio.app.window.widgets.controls import tip


class Actions(dict[str, QAction]):
    def __init__(self) -> None:
        self._polite = list[QAction]()

    def add(
        self,
        menu: QMenu,
        name: str,
        title: str,
        key: str = "",
        do: Callable[[], object] | None = None,
        short: str = "",
        why: str = "",
        polite: bool = False,
    ) -> QAction:
        """A key without Ctrl is `polite`: it is left to the focused control, and reaches `press` only if unused."""
        assert name not in self, f"two actions are named {name}"
        action = self[name] = menu.addAction(title)
        action.setShortcut(QKeySequence(key))
        action.setIconVisibleInMenu(False)
        explanation = why or action.iconText()
        action.setToolTip(tip(f"{explanation} ({key})" if key else explanation))
        if short:
            action.setIconText(short)
        if key and (polite or not key.startswith(("Ctrl", "F1"))):
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._polite.append(action)
        if do:
            action.triggered.connect(lambda: do())
        return action

    def press(self, event: QKeyEvent) -> bool:
        """Act on a plain key that the focused control had no use for."""
        key = QKeySequence(event.key() | (event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier).value)
        action = next((action for action in self._polite if key in action.shortcuts() and action.isEnabled()), None)
        if action:
            action.trigger()
        return action is not None
