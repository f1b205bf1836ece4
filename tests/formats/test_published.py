"""Stand-ins for files that people have published, made from real recordings."""

import numpy as np
import pytest

from signstudio.core import load
from signstudio.core.body.skeleton import LEFT, bone_lengths
from tests.bodies import DATA, SAMPLES

CASES = DATA.parent / "cases"
pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="the real recordings are not here")

STAND_INS = {
    SAMPLES / "arrays/hello_1662.npy": [
        *("layouts/frame-files/HELLO/0", "layouts/rows.json", "layouts/columns.json", "layouts/frames.json"),
        *("layouts/long-table.parquet", "layouts/pixels-553.npz", "layouts/coco-133.npy", "layouts/coco-133.pose"),
        *("layouts/datasets.h5", "wrong/confidence-not-depth.npy"),
    ],
    SAMPLES / "openpose-json": ["wrong/openpose-25b.zip", "wrong/openpose-135.zip", "wrong/openpose-two-people.zip"],
    CASES / "wrong/plain.glb": [
        *("wrong/bind-pose-first.glb", "wrong/every-fifth-key.glb", "layouts/sparse-accessor.glb"),
        *("layouts/morph-only-animation.glb", "layouts/vrm-0.glb"),
    ],
}


@pytest.mark.parametrize("original", STAND_INS, ids=lambda path: path.name)
def test_each_stand_in_signs_like_its_original(original):
    (expected,) = load(original)
    for name in STAND_INS[original]:
        (clip,) = load(CASES / name)
        assert clip.fps == expected.fps, name
        error = np.linalg.norm((clip.joints - expected.joints[: len(clip)])[..., :2], axis=-1).mean()
        assert error < (0.02 if "fifth" in name else 0.008), name  # that one lacks four keys of five
        if clip.face is not None:
            assert np.abs(clip.face - expected.face).max() < 0.1, name


@pytest.mark.parametrize("name", ["rigify-helpers.glb", "tipped-over.glb"])
def test_rigify_stands_upright_with_its_true_fingers(name):
    (clip,) = load(CASES / "wrong" / name)
    assert "Up was taken to be +y and forward +z." in clip.source.assumptions
    index = slice(LEFT.finger("index", 1), LEFT.finger("middle"))
    assert bone_lengths(clip.joints)[0, index] == pytest.approx([0.045, 0.028, 0.024], abs=0.001)
