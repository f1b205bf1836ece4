"""Where the handles are on a figure, and how they look."""

from typing import NamedTuple

import numpy as np

from signstudio.app.window.stage.insets import WITHOUT_ARMS, Inset
from signstudio.app.window.state.dragging import PARTS, joint_of
from signstudio.app.window.widgets.theme import rgb, theme
from signstudio.core.body.hand import palm_rotation
from signstudio.core.body.skeleton import FINGERS, SIDES, Side
from signstudio.core.scene.marks import discs, lines
from signstudio.core.scene.mesh import Mesh

STALK = 0.085  # metres from the palm to its knob
RADIUS, TIP_RADIUS, RIM = 6.5, 3.5, 1.5  # pixels
CROWDED = 24  # pixels from its palm within which a fingertip has no room for a handle
GRIP = 11  # pixels within which a press takes hold


class Handle(NamedTuple):
    side: Side
    part: str

    def place(self, joints: np.ndarray) -> np.ndarray:
        if self.part == "palm":
            return palm_centre(joints, self.side) + STALK * palm_normal(joints, self.side)
        return joints[joint_of(self.side, self.part)]


def palm_centre(joints: np.ndarray, side: Side) -> np.ndarray:
    return joints[[side.root, side.finger("index"), side.finger("ring")]].mean(axis=0)


def palm_normal(joints: np.ndarray, side: Side) -> np.ndarray:
    return -side.sign * palm_rotation(joints[side.hand], side)[:, 0]


def handles_in(inset: Inset, joints: np.ndarray, chosen: Side, held: str | None) -> list[Handle]:
    """To keep a small picture plain, the other hand has one only on its wrist, and curled fingers have none."""
    if inset.regions == WITHOUT_ARMS:
        return []
    if inset.hand:
        return [Handle(inset.hand, part) for part in ("palm", *FINGERS)]
    palm, room = palm_centre(joints, chosen), CROWDED / inset.camera.pixels_per_metre(*inset.size)
    curled = {finger for finger in FINGERS if np.linalg.norm(joints[chosen.finger(finger, 3)] - palm) < room}
    parts = [part for part in PARTS if part not in curled - {held}]
    return [Handle(side, part) for side in SIDES for part in (parts if side == chosen else ["wrist"])]


def handle_at(
    pixel: tuple[float, float], inset: Inset, joints: np.ndarray, side: Side, part: str | None
) -> Handle | None:
    if not (handles := handles_in(inset, joints, side, part)):
        return None
    places = inset.camera.project(np.array([handle.place(joints) for handle in handles]), *inset.size)
    distances = np.linalg.norm(places[:, :2] - pixel, axis=1)
    return handles[distances.argmin()] if distances.min() <= GRIP else None


def handle_marks(inset: Inset, joints: np.ndarray, side: Side, part: str | None) -> list[Mesh]:
    """Pale dots with a dark rim, which show on any skin. The one that the keys move stands out."""
    if not (handles := handles_in(inset, joints, side, part)):
        return []
    camera, pixel = inset.camera, 1 / inset.camera.pixels_per_metre(*inset.size)
    places = np.array([handle.place(joints) for handle in handles])
    radii = pixel * np.array([TIP_RADIUS if handle.part in FINGERS else RADIUS for handle in handles])
    knob = next(number for number, handle in enumerate(handles) if handle.part == "palm")
    stalk = np.array([[palm_centre(joints, handles[knob].side), places[knob]]])
    marks = [
        lines(stalk, camera, rgb(theme().good), pixel * np.sqrt(camera.zoom)),
        discs(places, radii + RIM * pixel, camera, (0.1, 0.1, 0.13)),
        discs(places, radii, camera, (1, 1, 1)),
        discs(places[[knob]], radii[knob], camera, rgb(theme().good)),
    ]
    if (side, part) in handles:
        held = handles.index(Handle(side, str(part)))
        marks.append(discs(places[[held]], radii[held], camera, rgb(theme().chosen)))
    return marks
