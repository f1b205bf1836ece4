"""Chooses what the left pane shows, and tabulates how it differs from the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from signstudio.app.window import dialogs
from signstudio.app.window.panels.sentence import OMEGA
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.widgets.controls import button, column, explained, plain_label
from signstudio.app.window.widgets.form import Form
from signstudio.app.window.widgets.panel import Panel
from signstudio.app.window.widgets.theme import FAINT
from signstudio.core.projects.differences import measures, separation
from signstudio.core.projects.project import Comparison
from signstudio.core.projects.rendering import Rendering, model_name

AGAINST = {
    "raw": "Refiner off",
    "refiner": "Paper against exact",
    "omega": "Another ω",
    "seed": "Another seed",
    "model": "Another model",
    "recording": "A recording",
}
LEFT_PANE = "What the left pane shows. The right is always the sentence as it will be exported."
_ROWS = {"omega": "Other ω", "seed": "Other seed", "model": "Other model", "recording": "Recording"}


class ComparePanel(Panel):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio.session.changed, studio.viewpoint.changed)
        self.studio, self.form = studio, Form("Left pane")
        form, compare, viewpoint = self.form, studio.session.compare, studio.viewpoint
        options = [(title, name) for name, title in AGAINST.items()]
        form.choice("Shows", LEFT_PANE, options.copy, lambda: self.now.against, lambda value: compare(against=value))
        form.slider("Other ω", OMEGA, 0, 5, lambda: self.now.omega, lambda value: compare(omega=value))
        why = "The seed of the take in the left pane."
        form.number("Other seed", why, 0, 2**31 - 1, lambda: self.now.seed, lambda value: compare(seed=value))
        self.model, self.recording = plain_label(), plain_label()
        starter = button("Starter", "Compare with the starter model.", lambda: compare(model=None))
        form.add(
            "Other model",
            "The generator of the left pane.",
            self.model,
            starter,
            button("Open…", "Choose a model file.", self._choose),
        )
        why = "The recording in the left pane. The library's Compare button sets it too."
        form.add("Recording", why, self.recording, button("Open…", "Choose a clip file.", self._choose))
        for label in (self.model, self.recording):
            label.parentWidget().layout().setStretch(0, 1)  # type: ignore[union-attr]
        why = "Show the left clip's most similar frame beside each of the right's, by dynamic time warping."
        form.switch("Align in time", why, lambda: self.now.aligned, lambda value: compare(aligned=value))
        why = "Lay the left clip over the right one, see-through."
        form.switch(
            "Overlay as a ghost", why, lambda: viewpoint.options["ghost"], lambda v: viewpoint.switch("ghost", v)
        )

        self.table = explained(QTableWidget(0, 3), "Differences", "Figures for the whole clip on each side.")
        self.table.setHorizontalHeaderLabels(["", "Left", "Right"])
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setShowGrid(False)
        self.table.setAlternatingRowColors(True)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.hint = plain_label(colour=FAINT, wrap=True)
        self._tabulated: Rendering | None = None
        self.setLayout(column(form, self.hint, self.table, None, spacing=8))

    @property
    def now(self) -> Comparison:
        return self.studio.session.project.comparison

    def follow(self) -> None:
        super().follow()
        now, rendering = self.now, self.studio.session.rendering
        for against, name in _ROWS.items():
            self.form.show_rows(now.against == against, name)
        self.form.show_rows(now.against in _ROWS, "Align in time")
        self.model.setText(model_name(now.model))
        self.recording.setText(now.recording.label if now.recording else "none")
        self.hint.setVisible(now.against == "recording" and not now.recording)
        self.hint.setText("Open a recording, or select one in the library and press Compare.")
        self.table.setVisible(rendering is not None)
        if rendering and rendering is not self._tabulated:
            self._tabulate(rendering)

    def _tabulate(self, rendering: Rendering) -> None:
        self._tabulated, table = rendering, self.table
        left, right = measures(rendering.left), measures(rendering.right)
        lines = [
            *zip(left, left.values(), right.values(), strict=True),
            *separation(rendering.left, rendering.right).items(),
        ]
        table.setRowCount(len(lines))
        for place, cells in enumerate(lines):
            if len(cells) == 2 and table.columnSpan(place, 1) == 1:
                table.setSpan(place, 1, 1, 2)
            for across, text in enumerate(cells):
                table.setItem(place, across, cell := QTableWidgetItem(text))
                if across:
                    cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        table.setFixedHeight(table.verticalHeader().length() + table.horizontalHeader().sizeHint().height() + 4)

    def _choose(self) -> None:
        chosen = dialogs.ask_model(self) if self.now.against == "model" else dialogs.ask_clips(self, "Compare with")
        for path in chosen[:1]:
            self.studio.documents.open_to_compare(path)
