"""The table of checks: what each allows, which can be edited for a joint, and how each side keeps to it."""

import math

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
from signstudio.core.refiner.checks import ANGLES, CHECKS, OVERLAPS, allowed_readings
from signstudio.core.support.errors import InputError

COLUMNS = {
    "Check": "A joint's angle, a turn of the head, or a kind of overlap.",
    "Min": "The least allowed, in degrees or millimetres of overlap. Double-click or press F2 to edit a joint's.",
    "Max": "The most allowed; 180° is straight. Double-click or press F2 to edit a joint's.",
    "Frames": "Frames that break this limit in the left pane, and in the right.",
    "Worst": "The farthest outside the limit, in either pane.",
}
NAME, LOW, HIGH, FRAMES, WORST = range(len(COLUMNS))


def _amount(excess: float, check: int) -> str:
    """Short enough for a narrow column."""
    return f"{math.ceil(excess)} mm" if check in OVERLAPS else f"{excess:.1f}°"


class _Cell(QTableWidgetItem):
    """Sorts by its number rather than its text."""

    def __init__(self, check: int) -> None:
        super().__init__()
        self.check, self.key = check, 0.0

    def __lt__(self, other: QTableWidgetItem) -> bool:
        return isinstance(other, _Cell) and (self.key, -self.check) < (other.key, -other.check)


class JointsPanel(Panel):
    def __init__(self, studio: Studio, open_limits: QAction, save_limits: QAction) -> None:
        super().__init__(studio.session.changed, studio.viewpoint.check_chosen)
        self.studio, self.fault = studio, plain_label(colour=BAD, wrap=True)
        limits_choice(form := Form("Joint limits"), studio.session)
        form.rows.addRow(row(None, tool(open_limits), tool(save_limits)))
        about = "Select a row to go to its worst frame and plot it."
        self.table = table = explained(QTableWidget(len(CHECKS), len(COLUMNS)), "Joints", about)
        self.cells = [[_Cell(check) for _ in COLUMNS] for check in range(len(CHECKS))]
        for across, (title, why) in enumerate(COLUMNS.items()):
            table.setHorizontalHeaderItem(across, head := QTableWidgetItem(title))
            head.setToolTip(tip(why))
            widest = "88 mm" if across == WORST else title
            table.setColumnWidth(across, self.fontMetrics().horizontalAdvance(widest) + 10)
            for down, cells in enumerate(self.cells):
                if across not in (LOW, HIGH) or down not in ANGLES:
                    cells[across].setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                if across != NAME:
                    cells[across].setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                table.setItem(down, across, cells[across])
        for check, cells in zip(CHECKS, self.cells, strict=True):
            cells[NAME].setToolTip(tip(f"{check.label}\n{check.about}"))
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
        session, chosen = self.studio.session, self.studio.viewpoint.check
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
        counts = np.reshape([np.count_nonzero(report.excess, axis=0) for report in reports], (-1, len(CHECKS)))
        worsts = np.max([np.zeros(len(CHECKS)), *(report.excess.max(axis=0) for report in reports)], axis=0)
        allowed = allowed_readings(limits)
        for check, cells in enumerate(self.cells):
            (low, high), frames, worst = allowed[:, check], counts[:, check], worsts[check]
            shown = (
                (CHECKS[check].label, -check),
                (f"{low:g}", low),
                (f"{high:g}", high),
                (" · ".join(map(str, frames)) if worst else "", frames.sum()),
                (_amount(worst, check) if worst else "", worst),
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
            self.studio.viewpoint.choose(cell.check)
            self.studio.go_to_worst(cell.check)

    def _edit(self, cell: _Cell) -> None:
        session, fault = self.studio.session, ""
        try:
            low, high = (float(self.cells[cell.check][end].text().strip(" °").replace(",", ".")) for end in (LOW, HIGH))
            session.change_refinement(limits=session.sentence.refinement.limits.with_range(cell.check, low, high))
        except ValueError as error:
            not_a_number = f"A limit is a number of degrees, not {cell.text()}"
            fault = str(error) if isinstance(error, InputError) else not_a_number
            self._shown = None
            self.follow()
        self.fault.setText(fault)
        self.fault.setVisible(bool(fault))
