"""Made-up signing for tests, and the real recordings where they are at hand."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from signstudio.core import Clip, refine
from signstudio.core.body.skeleton import LEFT, REST_POSE, RIGHT

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SAMPLES = DATA / "samples"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real recordings are not here")


def sign(seed=0, frames=60, fps=25.0, both=False, name="sign"):
    """A valid body whose right hand rises from rest, circles in a way set by `seed`, and returns."""
    rng, t = np.random.default_rng(seed), np.linspace(0, 1, frames)
    lift = np.sin(np.pi / 2 * np.clip(np.minimum(t - 0.12, 0.88 - t) / 0.16, 0, 1)) ** 2
    joints = np.tile(REST_POSE, (frames, 1, 1))
    for side in (RIGHT, LEFT) if both else (RIGHT,):
        phase, (pitch, yaw) = 2 * np.pi * (rng.uniform(1.5, 3) * t + rng.random()), rng.uniform([105, -10], [125, 40])
        raised = np.column_stack([-lift * (pitch + 10 * np.sin(phase)), -side.sign * lift * (yaw + 15 * np.cos(phase))])
        turn = Rotation.from_euler("xy", raised, degrees=True).as_matrix()
        below = np.r_[side.wrist, side.hand]
        joints[:, below] = joints[:, [side.elbow]] + (REST_POSE[below] - REST_POSE[side.elbow]) @ turn.transpose(
            0, 2, 1
        )
    return Clip(refine(Clip(joints, fps)).joints, fps, name=name)


def as_mediapipe(joints, aspect=16 / 9):
    """(frames, 75, 3) fractions of a picture, with the false body depth that the tracker gives."""
    points = np.zeros((len(joints), 75, 3))
    nose, neck = joints[:, [0]], joints[:, [1]]
    points[:, :11] = nose
    points[:, [2, 5, 7, 8, 9, 10]] += (
        np.array([[3, 4, 0], [-3, 4, 0], [7, 2, 0], [-7, 2, 0], [2, -3.5, 0], [-2, -3.5, 0]]) / 100
    )
    points[:, [12, 14, 16, 11, 13, 15]] = joints[:, 2:8] * [1, 1, 4]
    points[:, 17:33] = neck - [0, 0.48, 0]
    points[:, 33:] = joints[:, 8:]
    for first in (33, 54):
        points[:, first : first + 21, 2] -= points[:, [first], 2]
    return (points * [1, -1, -1] * 0.6 / [aspect, 1, aspect] + [0.5, 0.4, 0]).astype(np.float32)


def bent(triplet, degrees):
    """The rest pose with one triplet's end joint swung to an angle."""
    pose = REST_POSE.astype(float)
    base, end = (pose[joint] - pose[triplet.vertex] for joint in (triplet.base, triplet.end))
    axis = np.cross(base, end) if np.linalg.norm(np.cross(base, end)) > 1e-9 else np.array([0, 0, 1.0])
    turn = Rotation.from_rotvec(axis / np.linalg.norm(axis) * degrees, degrees=True)
    pose[triplet.end] = pose[triplet.vertex] + turn.apply(base) / np.linalg.norm(base) * np.linalg.norm(end)
    return Clip(pose[None])


def write_takes(folder, glosses=("CAT", "DOG", "SUN"), numbers=(1, 2, 101, 102, 201)):
    for word, gloss in enumerate(glosses):
        (folder / gloss).mkdir(parents=True)
        for number in numbers:
            take = sign(word, 50 + number % 7, both=word == 1)
            np.save(folder / gloss / f"MVI_{number}.npy", as_mediapipe(take.joints))
    return folder


def write_lexicon(folder):
    """Three letters, two words, and a gloss that the generator has too."""
    folder.mkdir()
    for seed, name in enumerate(["a", "B", "J", "cat", "HELLO", "U.S.A.", "你好"]):
        np.save(folder / f"{name}.npy", as_mediapipe(sign(seed).joints))
    return folder


def hand_error(a, b):
    """Mean distance between two clips' wrist-relative right fingers."""
    return np.linalg.norm(np.subtract(*(x[:, RIGHT.hand] - x[:, [RIGHT.root]] for x in (a, b))), axis=-1).mean()
