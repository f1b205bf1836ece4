"""A titled group of controls, each tied to one value of the session."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QGroupBox,
    QHBoxLayout,
    QLabel,
    QSlider,
    QSpinBox,
    QWidget,
)

from signstudio.app.window.session import Session
from signstudio.app.window.style import explained

Read = Callable[[], Any]
Write = Callable[[Any], object]


class Form(QGroupBox):
    """`read` gives a control's value whenever the session changes, and `write` is told what the user sets."""

    def __init__(self, title: str, session: Session) -> None:
        super().__init__(title)
        self.session, self.controls = session, dict[str, Any]()
        self.rows = QFormLayout(self, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.setContentsMargins(0, 8, 0, 0)
        self.rows.setVerticalSpacing(5)
        self._bindings: list[tuple[QWidget, Write, Read]] = []
        session.changed.connect(self.follow)

    def follow(self) -> None:
        for control, show, read in self._bindings:
            with QSignalBlocker(control):
                show(read())

    def slider(self, name: str, why: str, low: float, high: float, read: Read, write: Write) -> None:
        box = QDoubleSpinBox(minimum=low, maximum=high, singleStep=0.1)
        box.setKeyboardTracking(False)
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(round(low * 100), round(high * 100))
        slider.setSingleStep(5)
        slider.valueChanged.connect(lambda hundredths: write(hundredths / 100))
        box.valueChanged.connect(write)
        self._bindings += [(slider, lambda value: slider.setValue(round(value * 100)), read), (box, _shower(box), read)]
        self.add(name, why, slider, box)

    def number(self, name: str, why: str, low: float, high: float, read: Read, write: Write, unset: str = "") -> None:
        """With `unset`, the value below `low` shows that word and stands for None."""
        box: Any = (QSpinBox if isinstance(low, int) else QDoubleSpinBox)()
        box.setKeyboardTracking(False)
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

        box.currentIndexChanged.connect(lambda place: write(listed[place][1]))
        self._bindings.append((box, show, read))
        self.add(name, why, box)

    def switch(self, name: str, why: str, read: Read, write: Write) -> None:
        box = self.controls[name] = explained(QCheckBox(name), name, why)
        box.toggled.connect(write)
        self._bindings.append((box, box.setChecked, read))
        self.rows.addRow(box)

    def add(self, name: str, why: str, *controls: QWidget) -> None:
        line = QWidget()
        layout = QHBoxLayout(line)
        layout.setContentsMargins(0, 0, 0, 0)
        for control in controls:
            layout.addWidget(explained(control, name, why))
        self.controls[name] = controls[-1]
        self.rows.addRow(explained(QLabel(name), name, why), line)

    def show_rows(self, visible: bool, *names: str) -> None:
        for control in map(self.controls.__getitem__, names):
            self.rows.setRowVisible(control if isinstance(control, QCheckBox) else control.parentWidget(), visible)


def _shower(box: Any) -> Write:
    """Leaves the box alone if it is right already, or a number half typed into it would be lost."""

    def show(value: float | None) -> None:
        if box.value() != (value := box.minimum() if value is None else value):
            box.setValue(value)

    return show
