"""What is remembered from one run of the window to the next."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

FORMAT_VERSION = 1
RECENT_FILES = 10


class Preferences:
    """`folder` also holds autosaves, and the models and limit tables that had no file of their own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._settings = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)
        self._settings.beginGroup(f"version-{FORMAT_VERSION}")

    def get(self, name: str, default: Any) -> Any:
        """A value of another type than `default` counts as missing."""
        self._settings.sync()  # another window may have set it
        value = self._settings.value(name, default, bool) if isinstance(default, bool) else self._settings.value(name)
        return value if isinstance(value, type(default)) else default

    def set(self, name: str, value: object) -> None:
        self._settings.setValue(name, value)
        self._settings.sync()

    def lines(self, name: str) -> list[str]:
        return [line for line in self.get(name, "").split("\n") if line]

    def set_lines(self, name: str, lines: list[str]) -> None:
        self.set(name, "\n".join(lines))

    @property
    def recent(self) -> list[str]:
        return self.lines("recent")

    def add_recent(self, files: list[str]) -> None:
        if files:
            self.set_lines("recent", list(dict.fromkeys(files + self.recent))[:RECENT_FILES])

    def forget_recent(self, file: str) -> None:
        self.set_lines("recent", [each for each in self.recent if each != file])
