"""A searchable list of the signs and clips at hand, with a preview."""

import time

from PySide6.QtCore import QModelIndex, QSignalBlocker, QStringListModel, Qt, QTimer
from PySide6.QtWidgets import QComboBox, QLineEdit, QListView

from signstudio.app.window.stage.canvas import Canvas
from signstudio.app.window.stage.renderer import QtRenderer
from signstudio.app.window.state.catalogue import Shelf
from signstudio.app.window.state.search import Entries
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.widgets.controls import SharedKeys, button, column, explained, plain_label, row
from signstudio.app.window.widgets.panel import Panel
from signstudio.app.window.widgets.theme import FAINT
from signstudio.core.scene.camera import Camera
from signstudio.core.sentences.sentence import Item

TICK = 40  # milliseconds
PLAYS = 3  # of a preview, before it stops in the middle of its sign


class LibraryPanel(Panel):
    def __init__(self, studio: Studio, renderer: QtRenderer) -> None:
        super().__init__()
        self.studio, self.catalogue, self._shelves = studio, studio.catalogue, list[Shelf]()
        self.source = explained(QComboBox(), "Source", "The model, a lexicon, or a file that holds several clips.")
        self.source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.search = explained(
            QLineEdit(clearButtonEnabled=True), "Search", "Find a sign by its gloss or its English meaning."
        )
        SharedKeys(self.search)
        self.found, self._entries, self._rows = QStringListModel(self), Entries(()), list[int]()
        about = "Select an entry to preview it. Double-click or press Enter to add it to the sentence."
        self.list = explained(QListView(uniformItemSizes=True), "Signs and clips", about)
        self.list.setModel(self.found)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setLayoutMode(QListView.LayoutMode.Batched)
        self.preview = explained(
            Canvas(renderer, message="Select a sign to preview it."), "Preview", "The selected entry."
        )
        self.preview.setMinimumHeight(150)
        self.remark = plain_label(colour=FAINT, wrap=True)
        self.add = button("Add", "Put it on the end of the sentence.", self._add)
        self.replace = button("Swap", "Put it in place of the selected sign.", lambda: self._add(replacing=True))
        self.compare = button("Compare", "Show this recording in the left pane.", self._compare)
        buttons = row(self.add, self.replace, self.compare)
        self.setLayout(layout := column(self.source, self.search, self.list, self.preview, self.remark, buttons))
        layout.setStretch(2, 5)
        layout.setStretch(3, 2)

        self._timer, self._began = QTimer(self, interval=TICK), 0.0
        self._timer.timeout.connect(self._play)
        self.source.currentIndexChanged.connect(self._list)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._to_first)
        self.list.selectionModel().selectionChanged.connect(self._select)
        self.list.activated.connect(lambda: self._add())
        self.catalogue.previewed.connect(self._show_preview)
        studio.session.vocabulary_changed.connect(self._restock)
        self._restock()

    @property
    def item(self) -> Item | None:
        chosen: list[QModelIndex] = self.list.selectionModel().selectedIndexes()
        return self._shelves[self.source.currentIndex()].item(self._rows[chosen[0].row()]) if chosen else None

    def show_file(self, file: str) -> bool:
        """List a file's clips, if it has several."""
        self._restock()
        for place, shelf in enumerate(self._shelves):
            if shelf.file == file:
                self.search.clear()
                self.source.setCurrentIndex(place)
                return True
        return False

    def _restock(self) -> None:
        shown, self._shelves = self.source.currentText(), self.catalogue.shelves()
        with QSignalBlocker(self.source):
            self.source.clear()
            self.source.addItems([shelf.title for shelf in self._shelves])
            self.source.setCurrentText(shown)
        self._list()

    def _list(self) -> None:
        shelf = self._shelves[self.source.currentIndex()]
        self._entries = Entries(shelf.names, shelf.meanings)
        self.search.setPlaceholderText(f"Search {len(shelf.names):,} entries")
        self._filter()

    def _filter(self) -> None:
        self._rows = self._entries.matching(self.search.text())
        if (titles := [self._entries.titles[row] for row in self._rows]) != self.found.stringList():
            self.found.setStringList(titles)
        self.catalogue.show(self.item)

    def _select(self) -> None:
        """While the sentence is just one clip of a file, going through the file's list shows each in its place."""
        item, items = self.item, self.studio.session.sentence.items
        self.catalogue.show(item)
        alone = items[0] if len(items) == 1 else None
        if item and alone and item.kind == "clip" and alone.file == item.file and alone.index != item.index:
            self._add(replacing=True)

    def _to_first(self) -> None:
        self.list.setCurrentIndex(self.found.index(0, 0))
        self.list.setFocus()

    def _add(self, replacing: bool = False) -> None:
        if item := self.item:
            self.studio.editor.add(item, replacing)

    def _compare(self) -> None:
        self.studio.session.compare(against="recording", recording=self.item)

    def _show_preview(self) -> None:
        item = self.item
        for control in (self.add, self.replace):
            control.setEnabled(item is not None)
        self.compare.setEnabled(item is not None and item.kind != "gloss")
        self.remark.setText(self.catalogue.remark or ("…" if item else ""))
        self._began = time.monotonic()
        self._timer.start()
        self._play()

    def _play(self) -> None:
        report, frame = self.catalogue.preview, 0
        plays, share = divmod((time.monotonic() - self._began) / report.clip.seconds, 1) if report else (PLAYS, 0)
        if plays >= PLAYS:
            self._timer.stop()
            share = 0.5
        if report:
            frame = int(share * len(report.clip))
        self.preview.show_frame(report, frame, Camera(zoom=1.3, target=(0, -0.06, 0.12)))
