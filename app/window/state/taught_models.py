"""The folder of models that teaching writes, and the deleting of those that nothing can need any more."""

import secrets
from contextlib import suppress
from pathlib import Path

from signstudio.app.window.state.locks import is_abandoned, lock_at
from signstudio.app.window.state.remembered import Remembered
from signstudio.core.support.paths import file_name


class TaughtModels:
    """A model is deleted only if a remembered one has every sign of it, and only when nothing can go back to it.

    Projects and autosaves have their own copies. Undo can go back until the last window closes, and a command that
    names a model can do so for ever.
    """

    def __init__(self, remembered: Remembered) -> None:
        self.remembered, self.preferences = remembered, remembered.preferences
        self.folder = self.preferences.folder / "taught"
        self._extended: dict[str, str] = {}  # for a model taught in this window, the one that it only added signs to
        self._open_windows = self.preferences.folder / "windows"
        with suppress(OSError):
            self._open_windows.mkdir(parents=True, exist_ok=True)
        self._lock = lock_at(self._open_windows / f"{secrets.token_hex(8)}.lock")
        self._lock.tryLock(0)

    def new_path(self, language: str | None) -> Path:
        return self.folder / f"{file_name(language or 'signs')}-{secrets.token_hex(3)}.safetensors"

    def add(self, model: str, extends: str | None) -> None:
        """`extends` is the model that it was taught from, unless any sign of that one was replaced."""
        self._set_private([*self._private(), model])
        if extends:
            self._extended[model] = extends

    def keep(self, model: str | None) -> None:
        """It has been named outside the window, so it is never deleted."""
        if model in (private := self._private()):
            self._set_private([each for each in private if each != model])

    def close(self) -> None:
        self._lock.unlock()
        if all(map(is_abandoned, self._open_windows.glob("*.lock"))):
            for model in self._superseded() & set(self._private()):
                with suppress(OSError):
                    Path(model).unlink()
                    self.preferences.forget_recent(model)
            self._set_private([model for model in self._private() if Path(model).exists()])

    def _superseded(self) -> set[str]:
        in_use = {kit.model for kit in self.remembered.kits.values() if kit.model and Path(kit.model).is_file()}
        earlier = set()
        for model in in_use:
            while model in self._extended:
                earlier.add(model := self._extended[model])
        return earlier - in_use

    def _private(self) -> list[str]:
        """The models that a window wrote, and that only windows know of."""
        return self.preferences.lines("private models")

    def _set_private(self, models: list[str]) -> None:
        self.preferences.set_lines("private models", models)
