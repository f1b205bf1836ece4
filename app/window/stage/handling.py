"""Gives a view's pointer and keys to the handles while a sign is being corrected."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from signstudio.app.window.stage.figure_view import FigureView
from signstudio.app.window.stage.handles import Handle, handle_at, handle_marks, palm_normal
from signstudio.app.window.stage.insets import Inset
from signstudio.app.window.state.dragging import Dragging
from signstudio.app.window.state.fingers import touch_on
from signstudio.app.window.state.wording import part_name
from signstudio.app.window.widgets.controls import tip
from signstudio.core.body.directions import normalised
from signstudio.core.scene.avatar import HANDS, Region
from signstudio.core.scene.figure import Figure
from signstudio.core.scene.mesh import Mesh
from signstudio.core.scene.picking import skin_under

DEGREES_PER_PIXEL = 0.8
STEP, TURN_STEP, FINE = 0.01, 5.0, 0.2  # metres and degrees for a key, and the share of those with Shift
SLIP = 3  # pixels that a click may move without being a drag
Key, Modifier, Cursor = Qt.Key, Qt.KeyboardModifier, Qt.CursorShape
WAYS: dict[int, tuple[int, int, int]] = {  # the picture's right, up, and towards the viewer
    Key.Key_Left: (-1, 0, 0),
    Key.Key_Right: (1, 0, 0),
    Key.Key_Up: (0, 1, 0),
    Key.Key_Down: (0, -1, 0),
    Key.Key_PageUp: (0, 0, -1),
    Key.Key_PageDown: (0, 0, 1),
}


class _Grip(NamedTuple):
    handle: Handle
    inset: Inset
    joints: np.ndarray  # of the figure when it was pressed
    pressed: QPointF


class Handling(QObject):
    def __init__(self, view: FigureView, dragging: Dragging) -> None:
        super().__init__(view)
        self.view, self.dragging, self.corrector = view, dragging, dragging.corrector
        self._grip: _Grip | None = None
        self._pressed: QPointF | None = None  # where a press was taken from the view
        view.markers.append(self._marks)
        view.installEventFilter(self)
        self.corrector.changed.connect(self._show_cursor)

    @property
    def offered(self) -> bool:
        return self.view.correcting is not None and self.view.figure is not None and self.corrector.has_handles

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            return self._press_key(event)
        if not isinstance(event, QMouseEvent):
            return False
        if kind == QEvent.Type.MouseMove:
            return self._move(event) if event.buttons() else self._hover(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return self._pressed is not None
        return self._release() if kind == QEvent.Type.MouseButtonRelease else self._press(event.position())

    def _marks(self, figure: Figure, inset: Inset) -> list[Mesh]:
        corrector = self.corrector
        shown = self.offered and not corrector.aiming
        return handle_marks(inset, figure.joints, corrector.side, corrector.part) if shown else []

    def _handle_at(self, position: QPointF) -> Handle | None:
        if not (self.offered and (shown := self.view.shown)) or self.corrector.aiming:
            return None
        inset = self.view.inset_at(position)
        return handle_at(inset.pixel(position), inset, shown.joints, self.corrector.side, self.corrector.part)

    def _hover(self, event: QMouseEvent) -> bool:
        handle = self._handle_at(event.position())
        self._show_cursor(handle)
        if self.offered:
            QToolTip.showText(event.globalPosition().toPoint(), tip(_purpose(handle) if handle else ""), self.view)
        return self.offered

    def _show_cursor(self, handle: Handle | None = None) -> None:
        aiming = self.offered and self.corrector.aiming
        self.view.setCursor(Cursor.CrossCursor if aiming else Cursor.SizeAllCursor if handle else Cursor.ArrowCursor)

    def _press(self, position: QPointF) -> bool:
        view, inset = self.view, self.view.inset_at(position)
        if self.offered and self.corrector.aiming and self._touch(inset, position):
            self._pressed = position
        elif (handle := self._handle_at(position)) and view.shown:
            self._pressed, self._grip = position, _Grip(handle, inset, view.shown.joints, position)
            view.held_inset = inset
            self.corrector.take(*handle)
            self.dragging.begin()
            QToolTip.hideText()
        else:
            self._pressed = None
        return self._pressed is not None

    def _touch(self, inset: Inset, position: QPointF) -> bool:
        """The touching hand is seen through, since it often hides the very place."""
        view, regions = self.view, set(inset.regions) - {HANDS[self.corrector.side], Region.UPPER_ARMS}
        if not (regions and view.report and view.figure):
            return False
        pose = view.report.clip.at(slice(view.frame, view.frame + 1))
        if (point := skin_under(inset.ray(position), view.figure, pose, regions)) is not None:
            touch_on(self.corrector, pose, point)
        return point is not None

    def _move(self, event: QMouseEvent) -> bool:
        if not (grip := self._grip):
            return self._pressed is not None
        moved, camera = event.position() - grip.pressed, grip.inset.camera
        if moved.manhattanLength() < SLIP and self.dragging.preview is None:
            return True
        shifted = event.modifiers() & Modifier.ShiftModifier
        if grip.handle.part == "palm":
            normal, pull = palm_normal(grip.joints, grip.handle.side), np.array([moved.x(), -moved.y(), 0])
            pixels = -moved.x() * normal if shifted else _pulling(normal, pull @ camera.axes(), camera.axes()[2])
            self.dragging.drag(DEGREES_PER_PIXEL * pixels)
        else:
            pixels = np.array([0, 0, moved.y()] if shifted else [moved.x(), -moved.y(), 0])
            distance = camera.project(grip.handle.place(grip.joints), *grip.inset.size)[2]
            metres = pixels * distance / camera.distance / camera.pixels_per_metre(*grip.inset.size)
            self.dragging.drag(metres @ camera.axes())
        return True

    def _release(self) -> bool:
        taken, self._pressed, self._grip, self.view.held_inset = self._pressed, None, None, None
        if taken is not None:
            self.dragging.end()
        return taken is not None

    def _press_key(self, event: QKeyEvent) -> bool:
        corrector, modifiers = self.corrector, event.modifiers() & ~Modifier.KeypadModifier
        if event.key() == Key.Key_Escape and self.dragging.held:
            self.dragging.cancel()
        elif event.key() == Key.Key_Escape and (corrector.aiming or corrector.part):
            corrector.aim(False)
            corrector.take(corrector.side)
        elif event.key() == Key.Key_Delete and corrector.active and corrector.chosen:
            corrector.remove()
        elif self.offered and corrector.part and event.key() in WAYS and not modifiers & ~Modifier.ShiftModifier:
            way, axes = np.array(WAYS[event.key()]) * (FINE if modifiers else 1), self.view.camera.axes()
            self.dragging.nudge(_turn(TURN_STEP * way, axes) if corrector.part == "palm" else STEP * way @ axes)
        else:
            return False
        return True


def _purpose(handle: Handle) -> str:
    return f"{'Turn' if handle.part == 'palm' else 'Move'} the {handle.side.name} {part_name(handle.part)}"


def _pulling(normal: np.ndarray, pull: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """The axis, as long as the pull, that turns a palm its way. A pull along the knob's stalk rolls it in depth."""
    way, nearer_pole = normalised(pull), np.copysign(1, normal @ towards) * towards
    axis = np.cross(normal, way) + (normal @ way) ** 2 * np.cross(nearer_pole, way)
    return np.linalg.norm(pull) * normalised(axis)


def _turn(degrees: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """The rotation vector that rolls a ball's near side to the right and up, and spins it clockwise, by these."""
    right, up, towards = axes
    return degrees @ np.array([np.cross(towards, right), np.cross(towards, up), np.cross(up, right)])
