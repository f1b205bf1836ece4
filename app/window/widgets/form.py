"""A titled group of controls, each tied to one value of the state."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QGroupBox,
    QLabel,
    QSlider,
    QSpinBox,
    QWidget,
)

from signstudio.app.window.widgets.controls import SharedKeys, explained, holder, row

Read = Callable[[], Any]
Write = Callable[[Any], object]


class Form(QGroupBox):
    """`read` gives a control's value at each `follow`, and `write` is told what the user sets."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.controls = dict[str, Any]()
        self.rows = QFormLayout(self, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.setContentsMargins(0, 8, 0, 0)
        self.rows.setVerticalSpacing(5)
        self._bindings: list[tuple[QWidget, Write, Read]] = []

    def follow(self) -> None:
        for control, show, read in self._bindings:
            with QSignalBlocker(control):
                show(read())

    def slider(self, name: str, why: str, low: float, high: float, read: Read, write: Write) -> None:
        box = QDoubleSpinBox(minimum=low, maximum=high, singleStep=0.1)
        box.setKeyboardTracking(False)
        SharedKeys(box)
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(round(low * 100), round(high * 100))
        slider.setSingleStep(5)
        slider.setPageStep(20)
        slider.valueChanged.connect(lambda hundredths: write(hundredths / 100))
        box.valueChanged.connect(write)
        self._bindings += [(slider, lambda value: slider.setValue(round(value * 100)), read), (box, _shower(box), read)]
        self.add(name, why, slider, box)

    def number(self, name: str, why: str, low: float, high: float, read: Read, write: Write, unset: str = "") -> None:
        """With `unset`, the value below `low` shows that word and stands for None."""
        box: Any = (QSpinBox if isinstance(low, int) else QDoubleSpinBox)()
        box.setKeyboardTracking(False)
        SharedKeys(box)
        box.setSpecialValueText(unset)
        box.setSingleStep(1 if isinstance(low, int) or low >= 1 else 0.1)
        box.setRange(low - box.singleStep() * bool(unset), high)
        box.valueChanged.connect(lambda value: write(value if value >= low else None))
        self._bindings.append((box, _shower(box), read))
        self.add(name, why, box)

    def choice(
        self, name: str, why: str, options: Callable[[], Sequence[tuple[str, Any]]], read: Read, write: Write
    ) -> None:
        box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        listed: list[tuple[str, Any]] = []

        def show(value: Any) -> None:
            if listed != (now := list(options())):
                listed[:] = now
                box.clear()
                box.addItems([title for title, _ in listed])
            box.setCurrentIndex(next((place for place, (_, option) in enumerate(listed) if option == value), -1))

        box.setMinimumContentsLength(8)
        box.currentIndexChanged.connect(lambda place: write(listed[place][1]))
        self._bindings.append((box, show, read))
        self.add(name, why, box)

    def switch(self, name: str, why: str, read: Read, write: Write) -> None:
        box = self.controls[name] = explained(QCheckBox(name), name, why)
        box.toggled.connect(write)
        self._bindings.append((box, box.setChecked, read))
        self.rows.addRow(box)

    def add(self, name: str, why: str, *controls: QWidget) -> None:
        """The last control is the one that goes by `name`."""
        for control in controls:
            if not control.toolTip():
                explained(control, name, why)
        self.controls[name], label = controls[-1], explained(QLabel(name), name, why)
        label.setMinimumWidth(self.fontMetrics().horizontalAdvance("Contact gate") + 6)  # so that the groups line up
        self.rows.addRow(label, holder(row(*controls)))

    def show_rows(self, visible: bool, *names: str) -> None:
        for control in map(self.controls.__getitem__, names):
            line = control if isinstance(control, QCheckBox) else control.parentWidget()
            if self.rows.isRowVisible(line) != visible:
                self.rows.setRowVisible(line, visible)


def _shower(box: Any) -> Write:
    """Leaves the box alone if it is right already, or a number half typed into it would be lost."""

    def show(value: float | None) -> None:
        if box.value() != (value := box.minimum() if value is None else value):
            box.setValue(value)

    return show
