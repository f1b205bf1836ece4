"""A camera that orbits the signer."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, Self

import numpy as np

from signstudio.core.body.directions import normalised
from signstudio.core.body.skeleton import LEFT, NECK, NOSE, RIGHT, Side

HALF_FRAME = (0.5, 0.6)  # metres across and up that are always in view at zoom 1
NEAR, FAR = 0.08, 8.0
EYES = (0.0, 0.26, -0.06)  # from the neck; set back, so that a hand at the face stays in view
FACE = (0.0, 0.03, -0.06)  # from the nose
HAND_ZOOM, FACE_ZOOM = 4.4, 4.2


@dataclass(frozen=True)
class Camera:
    yaw: float = 0.0  # degrees towards the signer's left
    pitch: float = 0.0  # degrees above the horizon
    zoom: float = 1.0
    target: tuple[float, float, float] = (0.0, -0.14, 0.12)
    anchor: Literal["body", "right", "left", "eyes", "face"] = "body"  # what the target moves with
    mirrored: bool = False  # the picture is flipped, as in a mirror

    @property
    def distance(self) -> float:
        """Metres from the target. Zooming narrows the lens, so the camera never enters the body."""
        return 0.55 if self.anchor == "eyes" else 3.0

    def following(self, pose: np.ndarray) -> Self:
        """The camera for one (50, 3) pose, with its target in the body's coordinates."""
        if self.anchor == "body":
            return self
        if self.anchor == "eyes":
            point = pose[NECK] + EYES - self.distance * self.axes()[2]
        elif self.anchor == "face":
            point = pose[NOSE] + FACE
        else:
            point = pose[(RIGHT if self.anchor == "right" else LEFT).hand].mean(axis=0)
        x, y, z = (point + self.target).tolist()
        return replace(self, target=(x, y, z))

    def on_hand(self, side: Side) -> Self:
        """A close-up of one hand from the same direction."""
        return replace(self, zoom=HAND_ZOOM, target=(0.0, 0.0, 0.0), anchor="right" if side == RIGHT else "left")

    def on_face(self) -> Self:
        return replace(self, zoom=FACE_ZOOM, target=(0.0, 0.0, 0.0), anchor="face")

    def on_point(self, point: np.ndarray, zoom: float) -> Self:
        x, y, z = point.tolist()
        return replace(self, zoom=zoom, target=(x, y, z), anchor="body")

    def aside(self, side: Side) -> Self:
        """A second view that shows the depth which this one hides: from that side, or else from the front."""
        level = replace(self, pitch=0.0, anchor="body" if self.anchor == "eyes" else self.anchor)
        return replace(level, yaw=0.0 if abs(self.axes()[2, 0]) > 0.7 else 90.0 * side.sign % 360)

    def orbited(self, yaw: float, pitch: float) -> Self:
        yaw = -yaw if self.mirrored else yaw
        return replace(self, yaw=(self.yaw + yaw) % 360, pitch=min(max(self.pitch + pitch, -89), 89))

    def zoomed(self, factor: float) -> Self:
        return replace(self, zoom=min(max(self.zoom * factor, 0.4), 10))

    def panned(self, right: float, up: float) -> Self:
        """Move the target by metres along the picture's own axes."""
        x, y, z = np.clip(self.target + np.array([right, up, 0]) @ self.axes(), -2, 2).tolist()
        return replace(self, target=(x, y, z))

    def axes(self) -> np.ndarray:
        """Rows: the picture's right, its up, and the direction towards the viewer."""
        return _axes(self.yaw, self.pitch, self.mirrored)

    def pixels_per_metre(self, width: int, height: int) -> float:
        return self.zoom * min(width / HALF_FRAME[0], height / HALF_FRAME[1]) / 2

    def view(self) -> np.ndarray:
        """The 4 x 4 matrix from the body's coordinates to the camera's."""
        axes, view = self.axes(), np.eye(4)
        view[:3, :3], view[:3, 3] = axes, -axes @ self.target - [0, 0, self.distance]
        return view

    def projection(self, width: int, height: int) -> np.ndarray:
        """OpenGL's 4 x 4 perspective matrix."""
        focal = 2 * self.distance * self.pixels_per_metre(width, height)
        depth = [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)]
        return np.array([[focal / width, 0, 0, 0], [0, focal / height, 0, 0], depth, [0, 0, -1, 0]])

    def project(self, points: np.ndarray, width: int, height: int) -> np.ndarray:
        """(..., 3) points -> x and y in pixels from the top left, and distance from the camera."""
        view = self.view()
        x, y, z = np.moveaxis(points @ view[:3, :3].T + view[:3, 3], -1, 0)
        distance = np.maximum(-z, NEAR)
        scale = self.distance * self.pixels_per_metre(width, height) / distance
        return np.stack([width / 2 + x * scale, height / 2 - y * scale, distance], axis=-1)

    def ray(self, x: float, y: float, width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
        """The camera's place, and the unit direction from it through a pixel. This undoes `project`."""
        scale = self.pixels_per_metre(width, height)
        through = np.array([(x - width / 2) / scale, (height / 2 - y) / scale, -self.distance]) @ self.axes()
        return self.target + self.distance * self.axes()[2], normalised(through)


@lru_cache(8)
def _axes(yaw: float, pitch: float, mirrored: bool) -> np.ndarray:
    yaw, pitch = np.radians([yaw, pitch])
    right = np.array([np.cos(yaw), 0, -np.sin(yaw)])
    towards = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    return np.array([-right if mirrored else right, np.cross(towards, right), towards])


VIEWS = {
    "front": Camera(),
    "side": Camera(yaw=270),
    "angled": Camera(yaw=325, pitch=8),
    "top": Camera(pitch=89),
    "signer": Camera(yaw=180, pitch=42, zoom=1.2, target=(0.0, 0.0, 0.0), anchor="eyes"),
    "right-hand": Camera().on_hand(RIGHT),
    "left-hand": Camera().on_hand(LEFT),
    "face": Camera().on_face(),
    "waist-up": Camera(zoom=1.3, target=(0.0, 0.0, 0.12)),
}
