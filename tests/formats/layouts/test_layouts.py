"""Whatever the order, units and values of the points, the signing is the same."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from signstudio.core import FACE_NAMES, InputError, load
from signstudio.core.formats.layouts import choice
from signstudio.core.formats.layouts.catalogue import BODY_25, LAYOUTS, MEDIAPIPE, REDUCED, SKELETON
from tests.bodies import sign
from tests.formats.tracked import (
    CLIP,
    FRAMES,
    LEFT,
    MIDDLE,
    PICTURE,
    POINTS,
    POSE,
    RIGHT,
    assert_is_the_sign,
    body_in,
    detected,
    in_layout,
    mesh,
    read,
)

FIFTY = np.hstack([body_in(SKELETON, 8), LEFT, RIGHT])


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: f"{layout.name}-{layout.points}")
def test_each_layout_is_recognised(tmp_path, layout):
    points = in_layout(layout)
    (clip,) = read(tmp_path / "a.npy", points if layout.order in (MEDIAPIPE, REDUCED) else detected(points))
    assert_is_the_sign(clip)
    assert f"the {layout.name} layout" in clip.source.assumptions[0]


def with_visibility(points):
    return np.pad(points, ((0, 0), (0, 0), (0, 1)), constant_values=0.9)


HOLISTIC = np.hstack([POSE, mesh(), LEFT, RIGHT])
WITH_FACES = {
    "four values": with_visibility(HOLISTIC),
    "2172": with_visibility(HOLISTIC).reshape(FRAMES, -1),
    "1662": np.hstack([with_visibility(POSE).reshape(FRAMES, -1), HOLISTIC[:, 33:].reshape(FRAMES, -1)]),
    "pixels": HOLISTIC * PICTURE,
    "one person": HOLISTIC[:, None],
}


@pytest.mark.parametrize("name", WITH_FACES)
def test_the_face_and_the_hands_depth_come_along(tmp_path, name):
    (clip,), (plain,) = read(tmp_path / "a.npy", WITH_FACES[name]), read(tmp_path / "b.npy", HOLISTIC, aspect=16 / 9)
    assert np.abs(clip.joints - plain.joints).max() < 0.002
    assert clip.face[:, FACE_NAMES.index("jawOpen")].mean() == pytest.approx(0.6, abs=0.2)


@pytest.mark.parametrize("unit", [1, 1 / 1920, 1 / 300])
def test_a_confidence_is_not_taken_for_depth(tmp_path, unit):
    (clip,) = read(tmp_path / "a.npy", (detected(FIFTY) * [unit, unit, 1]).reshape(FRAMES, -1), aspect=1)
    assert_is_the_sign(clip)
    assert not clip.source.has_depth


def test_true_depth_between_0_and_1_is_not_taken_for_a_confidence(tmp_path):
    (clip,) = read(tmp_path / "a.npy", CLIP.joints * 0.7 + 0.5)
    assert np.allclose(clip.joints, CLIP.joints, atol=1e-4)


def test_a_trackers_false_depth_is_not_kept_in_the_skeleton_layout(tmp_path):
    (clip,) = read(tmp_path / "a.npy", FIFTY, aspect=16 / 9)
    assert np.abs(clip.joints[:, [4, 7]] - clip.joints[:, [29, 8]]).max() < 0.01


@pytest.mark.parametrize("change", [[1, -1], [-1, -1]], ids=["y up", "upside down"])
def test_other_axes_never_change_the_signing_hand(tmp_path, change):
    one_handed = sign().joints[MIDDLE]
    (clip,) = read(tmp_path / "a.npy", one_handed[..., :2] * [400, -400] * change + 500)
    assert np.abs(clip.joints - one_handed)[..., :2].mean() < 0.02


def test_true_3d_in_a_world_that_lies_askew_is_stood_up_and_its_gaps_are_filled(tmp_path):
    body = np.full((FRAMES, 33, 3), np.nan)
    body[:, [0, 12, 14, 16, 11, 13, 15]] = CLIP.joints[:, [0, *range(2, 8)]]
    body[:, [23, 24]] = [[0.1, -0.5, 0], [-0.1, -0.5, 0]]
    points = np.hstack([body, CLIP.joints[:, 8:]]) @ Rotation.from_euler("xy", [50, 40], degrees=True).as_matrix()
    points[5, 33:54] = np.nan
    (clip,) = read(tmp_path / "a.npy", 1000 * points + 70)
    assert np.abs(clip.joints - CLIP.joints)[clip.observed].max() < 1e-4
    assert np.flatnonzero(~clip.observed.all(axis=1)).tolist() == [5]


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (LEFT.reshape(FRAMES, 63), "hands with no body"),
        (POINTS[:, 33:].reshape(FRAMES, 126), "hands with no body"),
        (np.hstack([0 * POSE, LEFT, RIGHT]), "hands with no body"),
        (POSE, "a body with no hands"),
        (POINTS[:, :59], "not a known layout"),
    ],
)
def test_what_is_lacking_is_named(tmp_path, points, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.npy", points)


def test_clear_files_settle_an_unclear_one_beside_them(tmp_path, monkeypatch):
    """Real files are hardly ever unclear, so here a short one is made to fit every layout."""
    clear = detected(np.hstack([body_in(BODY_25, 25), LEFT, RIGHT]))
    real_misfit = choice._misfit
    monkeypatch.setattr(choice, "_misfit", lambda each, third: 0.0 if len(each.body) < 12 else real_misfit(each, third))
    with pytest.raises(InputError, match="more than one layout; set the layout to mediapipe or openpose or"):
        read(tmp_path / "unclear.npy", clear[4:7])
    np.save(tmp_path / "clear.npy", clear)
    assert "the openpose layout" in load(tmp_path / "unclear.npy")[0].source.assumptions[0]


def test_a_stack_of_padded_clips_gives_each(tmp_path):
    stack = np.stack([POINTS, np.pad(POINTS[:8], ((0, 4), (0, 0), (0, 0)))]).reshape(2, FRAMES, -1)
    assert [len(clip) for clip in read(tmp_path / "X.npy", stack)] == [FRAMES, 8]
