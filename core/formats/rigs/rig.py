"""A tree of named bones in motion."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.support.errors import InputError

MAX_BONES = 10_000


@dataclass(frozen=True)
class Rig:
    names: list[str]
    parents: list[int]  # -1 for a root
    transforms: list[np.ndarray]  # each bone relative to its parent: (frames, 4, 4), or (1, 4, 4) if it is still
    rest: list[np.ndarray] | None = None  # the same before any animation, each (1, 4, 4)

    def __post_init__(self) -> None:
        if len(self.names) > MAX_BONES:
            raise InputError(f"a rig may have {MAX_BONES:,} bones at most")

    @property
    def resting(self) -> list[np.ndarray]:
        """Its rest, or else its first frame."""
        return self.rest or [each[:1] for each in self.transforms]

    def ancestry(self, bone: int) -> list[int]:
        """The bone, its parent, and so on to the root."""
        line = [bone]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
            if len(line) > 200:
                raise InputError("its bones form a loop")
        return line

    def children(self, bone: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == bone]

    def world(self, bone: int, known: dict[int, np.ndarray]) -> np.ndarray:
        """Forward kinematics. `known` keeps the results between calls."""
        for link in reversed(self.ancestry(bone)):
            if link not in known:
                known[link] = known.get(self.parents[link], np.eye(4)) @ self.transforms[link]
        return known[bone]


def compose(translation: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    """(frames or 1, 3) and (frames or 1, 3, 3) -> (frames, 4, 4)."""
    transform = np.zeros((max(len(translation), len(rotation)), 4, 4))
    transform[:, :3, :3], transform[:, :3, 3], transform[:, 3, 3] = rotation, translation, 1
    return transform


def product(outer: Rotation, inner: Rotation) -> Rotation:
    """`outer * inner`, in about a quarter of the time that scipy takes for many frames."""
    (x, y, z, w), (a, b, c, d) = outer.as_quat().T, inner.as_quat().T
    parts = w * a + x * d + y * c - z * b, w * b + y * d + z * a - x * c, w * c + z * d + x * b - y * a
    return Rotation.from_quat(np.column_stack([*parts, w * d - x * a - y * b - z * c]))


def twist(axis: np.ndarray, angles: np.ndarray) -> Rotation:
    """Turns about one axis, in radians."""
    return Rotation.from_rotvec(np.outer(angles, axis))
