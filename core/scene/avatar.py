"""What every avatar is made of: meshes that are skinned to bones and morphed by the face."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from signstudio.core.body.directions import normalised
from signstudio.core.body.skeleton import JOINTS, LEFT, NECK, NOSE, RIGHT, SIDES
from signstudio.core.clip.clip import Clip


class Region(IntEnum):
    """Views draw some of these and leave others out. A hand includes its forearm."""

    TRUNK = 0
    HEAD = 1
    UPPER_ARMS = 2
    RIGHT_HAND = 3
    LEFT_HAND = 4


HANDS = {RIGHT: Region.RIGHT_HAND, LEFT: Region.LEFT_HAND}
REGION_OF_JOINT = np.full(JOINTS, Region.TRUNK)
REGION_OF_JOINT[NOSE] = Region.HEAD
for _side in SIDES:
    REGION_OF_JOINT[_side.elbow] = Region.UPPER_ARMS
    REGION_OF_JOINT[_side.wrist] = REGION_OF_JOINT[_side.hand] = HANDS[_side]
_USUAL_REACH = np.full(JOINTS, 0.09)
_USUAL_REACH[[NOSE, NECK]] = 0.3, 0.24
_USUAL_REACH[RIGHT.hand] = _USUAL_REACH[LEFT.hand] = 0.04


@dataclass(frozen=True, eq=False)
class Material:
    texture: np.ndarray | None = None  # (height, width, 4) bytes of sRGB and opacity, the top row first
    roughness: float = 0.7
    cutout: bool = False  # the texture's clear parts are holes
    two_sided: bool = False


@dataclass(frozen=True, eq=False)
class Part:
    """One mesh at rest, in the body's axes and in metres."""

    name: str
    vertices: np.ndarray  # (V, 3)
    normals: np.ndarray  # (V, 3)
    faces: np.ndarray  # (F, 3), anticlockwise from outside
    bones: np.ndarray  # (V, 4)
    weights: np.ndarray  # (V, 4)
    colours: np.ndarray  # (V, 3) sRGB from 0 to 1, which the texture multiplies
    uv: np.ndarray | None = None  # (V, 2) from the texture's top left
    material: Material = field(default_factory=Material)
    morphs: Mapping[str, np.ndarray] = field(default_factory=dict)  # by ARKit name: (V, 6) moves of vertex and normal

    @property
    def main_bones(self) -> np.ndarray:
        """(V,) the bone that each vertex follows most."""
        return self.bones[np.arange(len(self.bones)), self.weights.argmax(axis=1)]

    def skinned(self, matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Vertices and normals under (bones, 3, 4) matrices, as the renderer would place them."""
        blend = np.einsum("vk,vkij->vij", self.weights, matrices[self.bones])
        vertices = np.einsum("vij,vj->vi", blend[..., :3], self.vertices) + blend[..., 3]
        return vertices, normalised(np.einsum("vij,vj->vi", blend[..., :3], self.normals))


class Poses(NamedTuple):
    matrices: np.ndarray  # (frames, bones, 3, 4) that take each bone from rest to its place
    joints: np.ndarray  # (frames, 50, 3) where the avatar's own joints then are


class Avatar(ABC):
    name: str
    parts: Sequence[Part]
    joint_of_bone: np.ndarray  # (bones,) the one of our joints that each bone leads to
    reach: np.ndarray = _USUAL_REACH  # (50,) metres to the side of each joint, past which it has nothing
    bare_hands = False  # whether they are the colour of its face, and so are lost against it without a contour
    notes: Sequence[str] = ()  # what it lacks

    @abstractmethod
    def pose(self, clip: Clip, frames: slice) -> Poses: ...
