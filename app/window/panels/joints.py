"""The table of the 43 triplets: their limits, which can be edited, and how each side keeps to them."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from signstudio.app.window.panels.sentence import limits_choice
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.widgets.controls import column, explained, plain_label, row, tip, tool
from signstudio.app.window.widgets.form import Form
from signstudio.app.window.widgets.panel import Panel
from signstudio.app.window.widgets.theme import BAD
from signstudio.core.body.triplets import TRIPLETS
from signstudio.core.scene.arcs import explain
from signstudio.core.support.errors import InputError

COLUMNS = {
    "Joint": "The angle's name.",
    "Min": "The least angle allowed, in degrees. Double-click or press F2 to edit it.",
    "Max": "The greatest angle allowed; 180° is straight. Double-click or press F2 to edit it.",
    "Frames": "Frames that break this limit in the left pane, and in the right.",
    "Worst": "The most degrees outside the limit, in either pane.",
}
NAME, LOW, HIGH, FRAMES, WORST = range(len(COLUMNS))


class _Cell(QTableWidgetItem):
    """Sorts by its number rather than its text."""

    def __init__(self, triplet: int) -> None:
        super().__init__()
        self.triplet, self.key = triplet, 0.0

    def __lt__(self, other: QTableWidgetItem) -> bool:
        return isinstance(other, _Cell) and (self.key, -self.triplet) < (other.key, -other.triplet)


class JointsPanel(Panel):
    def __init__(self, studio: Studio, open_limits: QAction, save_limits: QAction) -> None:
        super().__init__(studio.session.changed, studio.viewpoint.triplet_chosen)
        self.studio, self.fault = studio, plain_label(colour=BAD, wrap=True)
        limits_choice(form := Form("Joint limits"), studio.session)
        form.rows.addRow(row(None, tool(open_limits), tool(save_limits)))
        about = "Select a row to go to its worst frame and plot its angle."
        self.table = table = explained(QTableWidget(len(TRIPLETS), len(COLUMNS)), "Joints", about)
        self.cells = [[_Cell(triplet) for _ in COLUMNS] for triplet in range(len(TRIPLETS))]
        for across, (title, why) in enumerate(COLUMNS.items()):
            table.setHorizontalHeaderItem(across, head := QTableWidgetItem(title))
            head.setToolTip(tip(why))
            table.setColumnWidth(across, self.fontMetrics().horizontalAdvance(title) + 10)
            for down, cells in enumerate(self.cells):
                if across not in (LOW, HIGH):
                    cells[across].setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                if across != NAME:
                    cells[across].setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                table.setItem(down, across, cells[across])
        for triplet, cells in zip(TRIPLETS, self.cells, strict=True):
            cells[NAME].setToolTip(tip(explain(triplet)))
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.setTabKeyNavigation(False)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setAlternatingRowColors(True)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        table.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().sectionClicked.connect(self._sort_by)
        table.itemSelectionChanged.connect(self._select)
        table.itemChanged.connect(self._edit, Qt.ConnectionType.QueuedConnection)
        self.setLayout(column(form, self.fault, table, spacing=6))
        self.fault.hide()
        self._sorted_by, self._shown = WORST, object()

    def follow(self) -> None:
        super().follow()
        session, chosen = self.studio.session, self.studio.viewpoint.triplet
        with QSignalBlocker(self.table):
            if self._shown != (shown := (session.rendering, session.sentence.refinement.limits)):
                self._shown = shown
                self._fill()
            if chosen is None:
                self.table.clearSelection()
            elif not self.cells[chosen][NAME].isSelected():
                self.table.setCurrentItem(self.cells[chosen][NAME])

    def _fill(self) -> None:
        rendering, limits = self.studio.session.rendering, self.studio.session.sentence.refinement.limits
        reports = (rendering.left.report, rendering.right.report) if rendering else ()
        counts = np.reshape([np.count_nonzero(report.violations, axis=0) for report in reports], (-1, len(TRIPLETS)))
        worsts = np.max([np.zeros(len(TRIPLETS)), *(report.violations.max(axis=0) for report in reports)], axis=0)
        for triplet, cells in enumerate(self.cells):
            low, high, frames, worst = limits.low[triplet], limits.high[triplet], counts[:, triplet], worsts[triplet]
            shown = (
                (TRIPLETS[triplet].label, -triplet),
                (f"{low:g}", low),
                (f"{high:g}", high),
                (" · ".join(map(str, frames)) if worst else "", frames.sum()),
                (f"{worst:.1f}°" if worst else "", worst),
            )
            for cell, (text, key) in zip(cells, shown, strict=True):
                cell.setText(text)
                cell.key = float(key)
        self.table.sortItems(self._sorted_by, Qt.SortOrder.DescendingOrder)

    def _sort_by(self, across: int) -> None:
        self._sorted_by = across
        self.table.sortItems(across, Qt.SortOrder.DescendingOrder)

    def _select(self) -> None:
        for cell in self.table.selectedItems()[:1]:
            assert isinstance(cell, _Cell)
            self.studio.viewpoint.choose(cell.triplet)
            self.studio.go_to_worst(cell.triplet)

    def _edit(self, cell: _Cell) -> None:
        session, fault = self.studio.session, ""
        try:
            low, high = (
                float(self.cells[cell.triplet][end].text().strip(" °").replace(",", ".")) for end in (LOW, HIGH)
            )
            session.change_refinement(limits=session.sentence.refinement.limits.with_range(cell.triplet, low, high))
        except ValueError as error:
            fault = (
                str(error) if isinstance(error, InputError) else f"A limit is a number of degrees, not {cell.text()}"
            )
            self._shown = None
            self.follow()
        self.fault.setText(fault)
        self.fault.setVisible(bool(fault))
