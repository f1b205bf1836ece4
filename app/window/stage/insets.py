"""The close-ups in the corners of a view."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect

from signstudio.app.window.widgets.theme import theme
from signstudio.core.body.skeleton import SIDES, Side
from signstudio.core.scene.avatar import HANDS, Region
from signstudio.core.scene.camera import Camera

SHARE = 0.29  # of the view's width
HEADLINE = 20  # pixels that the upper ones leave for the line that names a violation
FINDING_ZOOM = 5.0
WITHOUT_ARMS = (Region.HEAD, Region.TRUNK)


class Inset(NamedTuple):
    """A box of a view with a camera of its own. The whole view is one too."""

    box: QRect
    camera: Camera
    title: str = ""
    colour: str = ""
    hand: Side | None = None  # the one that it shows alone
    regions: Collection[Region] = tuple(Region)

    @property
    def size(self) -> tuple[int, int]:
        return self.box.width(), self.box.height()

    def pixel(self, position: QPointF) -> tuple[float, float]:
        return position.x() - self.box.x(), position.y() - self.box.y()

    def ray(self, position: QPointF) -> tuple[np.ndarray, np.ndarray]:
        """The origin and direction, in the body's coordinates, of what lies under a point of the view."""
        return self.camera.ray(*self.pixel(position), *self.size)


def hand_insets(view: QRect, camera: Camera, pose: np.ndarray) -> list[Inset]:
    """Each is in the lower corner on its own hand's side of the picture."""
    size, sides = _size(view), SIDES if camera.axes()[0, 0] > -0.1 else SIDES[::-1]
    boxes = [QRect(x, view.height() - size, size, size) for x in (0, view.width() - size)]
    return [_hand_inset(box, camera, pose, side) for box, side in zip(boxes, sides, strict=True)]


def corrected_inset(view: QRect, camera: Camera, pose: np.ndarray, side: Side) -> Inset:
    """At the top, since a lower corner would hide the handles of a hand at rest."""
    return _hand_inset(QRect(0, HEADLINE, _size(view), _size(view)), camera, pose, side)


def face_inset(view: QRect, camera: Camera, pose: np.ndarray) -> Inset:
    """Always from the front, and with no hand in the way."""
    size, near = _size(view), Camera(mirrored=camera.mirrored).on_face().zoomed(1.22).following(pose)
    return Inset(QRect(view.width() - size, HEADLINE, size, size), near, "face", theme().text, regions=WITHOUT_ARMS)


def finding_inset(view: QRect, camera: Camera, place: np.ndarray) -> Inset:
    size = _size(view)
    return Inset(QRect(0, HEADLINE, size, size), camera.on_point(place, FINDING_ZOOM), "worst", theme().bad)


def _hand_inset(box: QRect, camera: Camera, pose: np.ndarray, side: Side) -> Inset:
    colour = theme().sides[SIDES.index(side)]
    return Inset(box, camera.on_hand(side).following(pose), side.name, colour, side, [HANDS[side]])


def _size(view: QRect) -> int:
    return round(min(SHARE * view.width(), 0.42 * view.height()))
