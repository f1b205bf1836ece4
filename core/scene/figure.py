"""An avatar in one frame of a clip, ready to be drawn."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from signstudio.core.body.face import NEUTRAL_FACE
from signstudio.core.body.skeleton import JOINTS
from signstudio.core.clip.clip import Clip
from signstudio.core.scene.avatar import Avatar, Poses
from signstudio.core.support.progress import report

BACKGROUND = (0.105, 0.118, 0.145)
CHUNK = 32  # frames that are posed at once, which costs little more than one


class Figure(NamedTuple):
    avatar: Avatar
    matrices: np.ndarray  # (bones, 3, 4)
    joints: np.ndarray  # (50, 3) the avatar's own
    face: np.ndarray  # (52,)
    tints: np.ndarray  # (bones, 4) a colour, and how much of it replaces the bone's own

    def tinted(self, joints: np.ndarray | Sequence[int], colour: Sequence[float], strength: float = 1.0) -> Self:
        """With another colour on the bones that end in these joints, given as a mask or as numbers."""
        chosen, tints = np.zeros(JOINTS, bool), self.tints.copy()
        chosen[joints] = True
        tints[chosen[self.avatar.joint_of_bone]] = *colour, strength
        return self._replace(tints=tints)


def figure(avatar: Avatar, clip: Clip, frame: int) -> Figure:
    chunk, within = divmod(frame, CHUNK)
    matrices, joints = _poses(avatar, clip, chunk)
    face = NEUTRAL_FACE if clip.face is None else clip.face[frame]
    return Figure(avatar, matrices[within], joints[within], face, np.zeros((matrices.shape[1], 4), np.float32))


def own_joints(avatar: Avatar, clip: Clip, frames: np.ndarray) -> np.ndarray:
    """(frames, 50, 3) where the avatar's joints are."""
    return np.array([_poses(avatar, clip, frame // CHUNK).joints[frame % CHUNK] for frame in frames.tolist()])


@lru_cache(2)
def all_own_joints(avatar: Avatar, clip: Clip) -> np.ndarray:
    chunks = []
    for chunk, start in enumerate(range(0, len(clip), CHUNK)):
        report("Framing", start / len(clip))
        chunks.append(_poses(avatar, clip, chunk).joints)
    return np.concatenate(chunks)


@lru_cache(24)
def _poses(avatar: Avatar, clip: Clip, chunk: int) -> Poses:
    return avatar.pose(clip, slice(chunk * CHUNK, (chunk + 1) * CHUNK))
