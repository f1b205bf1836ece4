"""Names the sign language, and offers the others."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from signstudio.app.window.help import about_language
from signstudio.app.window.state.remembered import language_name
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.widgets.controls import explained, tip
from signstudio.core.languages.pack import languages


class LanguageBox(QComboBox):
    def __init__(self, studio: Studio) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.studio, self._codes = studio, list[str]()
        explained(self, "Sign language", "The sign language. Each keeps its own taught signs and lexicons.")
        self.activated.connect(lambda place: studio.documents.choose_language(self._codes[place]))
        studio.session.vocabulary_changed.connect(self._follow)
        studio.documents.worker.busy_changed.connect(lambda busy: None if busy else self._follow())
        self._follow()

    def _follow(self) -> None:
        own = [code for code, kit in self.studio.remembered.kits.items() if kit.model or kit.lexicons]
        codes = list(dict.fromkeys([*(pack.code for pack in languages()), *own, self.studio.session.language]))
        if codes != self._codes:
            self._codes = codes
            self.clear()
            for place, code in enumerate(codes):
                self.addItem(language_name(code)[:30])
                self.setItemData(place, tip(about_language(code)), Qt.ItemDataRole.ToolTipRole)
        self.setCurrentIndex(codes.index(self.studio.session.language))
