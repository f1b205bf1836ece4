"""Arrays, .skels, SLRTP, .pose and OpenPose."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pose_format import Pose
from scipy.spatial.transform import Rotation

from signstudio.core import InputError, load, save
from signstudio.core.body.skeleton import MIRRORED, RIGHT, WRISTS
from tests.bodies import SAMPLES, as_mediapipe, needs_data, sign

CLIP = replace(sign(), glosses=("HÖREND1B", "$ALPHA1:L"), text="zwei Zeichen")
POINTS = as_mediapipe(CLIP.joints)
FACE = POINTS[:, [0]] + 0.02 * np.random.default_rng(0).normal(size=(468, 3)).astype(np.float32)
BODY, LEFT_HAND, RIGHT_HAND = np.split(POINTS, [33, 54], axis=1)
VISIBLE = np.pad(BODY, ((0, 0), (0, 0), (0, 1)), constant_values=1)


def flat(*parts):
    return np.hstack([part.reshape(60, -1) for part in parts])


ARRAYS = {
    "225": flat(POINTS),
    "225, hands first": flat(LEFT_HAND, RIGHT_HAND, BODY),
    "258": flat(VISIBLE, LEFT_HAND, RIGHT_HAND),
    "1662": flat(VISIBLE, FACE, LEFT_HAND, RIGHT_HAND),
    "543": np.hstack([BODY, FACE, LEFT_HAND, RIGHT_HAND]),
    "543, face first": np.hstack([FACE, LEFT_HAND, BODY, RIGHT_HAND]),
    "padded": np.pad(POINTS, ((0, 30), (0, 0), (0, 0))),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_every_mediapipe_layout_loads_alike(tmp_path, name):
    np.save(tmp_path / "plain.npy", POINTS)
    np.savez_compressed(tmp_path / "other.npz", landmarks=ARRAYS[name])
    assert np.array_equal(load(tmp_path / "other.npz")[0].joints, load(tmp_path / "plain.npy")[0].joints)


def test_150_columns_are_told_apart_by_their_proportions_or_refused(tmp_path):
    noise = np.random.default_rng(0).random((60, 150))
    for name, array in {"skeleton": flat(CLIP.joints), "mediapipe": flat(POINTS[..., :2]), "noise": noise}.items():
        np.save(tmp_path / f"{name}.npy", array)
    for name in ("skeleton", "mediapipe"):
        assert np.abs(load(tmp_path / f"{name}.npy")[0].joints - CLIP.joints)[..., :2].mean() < 0.003
    with pytest.raises(InputError, match="set the layout to skeleton or mediapipe"):
        load(tmp_path / "noise.npy")
    assert len(load(tmp_path / "noise.npy", layout="skeleton")[0]) == 60


@given(st.integers(0, 23), st.floats(0.01, 500))
def test_a_3d_array_is_only_moved_turned_and_scaled(tmp_path_factory, turn, scale):
    points = Rotation.create_group("O")[turn].apply(CLIP.joints.reshape(-1, 3)).reshape(-1, 50, 3) * scale + 3 * scale
    np.save(path := tmp_path_factory.getbasetemp() / "turned.npy", points)
    (clip,) = load(path)
    pictured = clip.source.sides_swapped  # y down with the sides reversed is how PHOENIX14T is stored
    assert np.allclose((load(path, sides="as-labelled")[0] if pictured else clip).joints, CLIP.joints, atol=1e-5)


def test_skels_follow_the_progressive_transformers_rules(tmp_path):
    save(tmp_path / "dev.skels", [CLIP, sign(1, frames=20)])
    lines = (tmp_path / "dev.skels").read_text().splitlines()
    frames = np.array([float(number) for number in lines[0].split(" ")]).reshape(60, 151)
    assert np.allclose(frames[:, 150], np.arange(60) / 60, atol=1e-4)
    assert np.allclose(frames[:, :150].reshape(60, 50, 3), CLIP.joints * [1, -1, 1] / 0.35 / 3, atol=1e-5)
    assert all(
        len((tmp_path / f"dev.{side}").read_text("utf-8").splitlines()) == 2 for side in ("gloss", "text", "files")
    )
    first, second = load(tmp_path / "dev.skels")
    assert (first.glosses, first.text, first.name, len(second)) == (CLIP.glosses, CLIP.text, "sign", 20)
    assert np.allclose(first.joints, CLIP.joints, atol=1e-5)


@pytest.mark.parametrize("separator", [" ", "\t", ",", "  "])
def test_home_made_skels_come_back_with_the_same_numbers(tmp_path, separator):
    points = (CLIP.joints[:, MIRRORED] * [2.2, -2.2, 2.2] + [1.5, 0.7, 0]).astype(float).round(5)
    numbers = np.column_stack([flat(points), (np.arange(60) / 60).round(4)]).ravel()
    (tmp_path / "a.skels").write_text("\ufeff\r\n" + separator.join(map(str, numbers)) + " \r\n\r\n", "utf-8")
    (clip,) = load(tmp_path / "a.skels")
    assert np.allclose(clip.joints, CLIP.joints, atol=1e-5)
    save(tmp_path / "a.h5", clip)
    save(tmp_path / "b.skels", load(tmp_path / "a.h5"))
    assert np.allclose(np.loadtxt(tmp_path / "b.skels"), numbers, atol=1.1e-6, rtol=0)


def test_skels_side_files_must_match_and_are_not_overwritten_unasked(tmp_path):
    (tmp_path / "a.text").write_text("mine\nmine too\n")
    with pytest.raises(InputError, match=r"a\.text exists"):
        save(tmp_path / "a.skels", CLIP)
    save(tmp_path / "a.skels", CLIP, overwrite=True)
    (tmp_path / "a.gloss").write_text("A\nB\n")
    with pytest.raises(InputError, match=r"a\.gloss: it has 2 lines"):
        load(tmp_path / "a.skels")


def test_skels_cut_off_between_frames_are_noticed(tmp_path):
    save(path := tmp_path / "a.skels", CLIP)
    path.write_text(" ".join(path.read_text().split()[: 151 * 30]))
    with pytest.raises(InputError, match=r"line 1: .*cut off"):
        load(path)


@pytest.mark.parametrize("axes", [[1, 1, 1], [1, -1, -1], [1, -1, 1]])
def test_slrtp_finds_its_axes_from_the_body(tmp_path, axes):
    joints = CLIP.joints
    parts = joints[:, 2:8], joints[:, [2, 5]] - [0, 0.5, 0], joints[:, 29:], joints[:, 8:29], joints[:, [0] * 128]
    poses = torch.tensor(np.hstack(parts) * axes)
    torch.save(
        {"a": {"gloss": "X Y", "text": "x y", "speaker": "1", "poses_3d": poses}, "b": poses}, tmp_path / "dev.pt"
    )
    labelled, bare = load(tmp_path / "dev.pt")
    assert (labelled.name, labelled.glosses, labelled.text, bare.name) == ("a", ("X", "Y"), "x y", "b")
    assert np.allclose(bare.joints, joints, atol=1e-5)


def test_pose_format_reads_and_draws_our_pose_files(tmp_path):
    save(tmp_path / "a.pose", CLIP)
    pose = Pose.read((tmp_path / "a.pose").read_bytes())
    wrist = pose.body.data[:, 0, pose.header.get_point_index("POSE_LANDMARKS", "RIGHT_WRIST")]
    assert pose.body.fps == 25
    assert np.corrcoef(wrist[:, 1], CLIP.joints[:, RIGHT.wrist, 1])[0, 1] < -0.999
    (back,) = load(tmp_path / "a.pose")
    assert np.abs(back.joints - CLIP.joints)[..., :2].mean() < 0.002
    assert np.abs(back.joints - CLIP.joints).max() < 1e-5
    pytest.importorskip("cv2")
    from pose_format.pose_visualizer import PoseVisualizer

    assert (next(PoseVisualizer(pose).draw()) != 255).any(axis=-1).sum() > 500


def test_a_normalised_pose_file_gets_its_depth_back_and_a_false_rate_can_be_overridden(tmp_path):
    save(path := tmp_path / "a.pose", CLIP)
    pose = Pose.read(path.read_bytes())
    pose.body.data, pose.body.fps = pose.body.data * [1, 1, 0.02] + 250, 1000
    with path.open("wb") as file:
        pose.write(file)
    with pytest.raises(InputError, match="frame rate of 1000"):
        load(path)
    depth, true_depth = (
        np.ptp(j[:, RIGHT.hand, 2], axis=1).mean() for j in (load(path, fps=25)[0].joints, CLIP.joints)
    )
    assert 0.3 < depth / true_depth < 1.5  # as stored, it is 0.02


def test_openpose_frames_are_ordered_by_number_and_the_nearest_person_is_the_signer(tmp_path):
    points = np.dstack([CLIP.joints[..., :2] * [400, -400] + 500, np.ones((60, 50))])

    def person(frame):
        parts = {"pose": np.pad(frame[:8], ((0, 17), (0, 0))), "hand_left": frame[8:29], "hand_right": frame[29:]}
        return {f"{name}_keypoints_2d": part.ravel().tolist() for name, part in parts.items()}

    for number, frame in enumerate(points):
        people = [person(points[0] * [0.3, 0.3, 1]), person(frame)] * (number != 30)
        (tmp_path / f"take_{number}_keypoints.json").write_text(json.dumps({"people": people}))
    (clip,) = load(tmp_path)
    assert np.abs(clip.joints - CLIP.joints)[..., :2].mean() < 0.002
    assert np.flatnonzero(~clip.observed.any(axis=1)).tolist() == [30]
    assert np.array_equal(load(tmp_path / "take_7_keypoints.json")[0].joints, clip.joints)


@needs_data
def test_real_files_arrive_upright_with_left_on_the_left_and_hands_in_front():
    files = [*SAMPLES.glob("pose/*"), *SAMPLES.glob("gltf/*"), *SAMPLES.glob("*/*.skels"), SAMPLES / "openpose-json"]
    for file in files:
        if "hand_normalized" in file.name:
            with pytest.raises(InputError, match="no body"):
                load(file)
            continue
        for clip in load(file):
            typical = np.median(clip.joints, axis=0)
            assert typical[0, 1] > 0.1
            assert typical[5, 0] > 0.1 > -0.1 > typical[2, 0]
            assert clip.joints[:, WRISTS, 2].mean() > 0.03
            assert 0.015 < np.ptp(clip.joints[:, RIGHT.hand, 2], axis=1).mean() < 0.2
    as_json, as_pose = load(SAMPLES / "openpose-json", fps=24)[0], load(SAMPLES / "pose" / "openpose.pose")[0]
    assert np.allclose(as_json.joints, as_pose.joints, atol=1e-4)


@needs_data
def test_phoenix_survives_hdf5_to_the_last_digit(tmp_path):
    original = SAMPLES / "phoenix14t" / "dev.skels"
    save(tmp_path / "a.h5", load(original))
    save(tmp_path / "a.skels", load(tmp_path / "a.h5"))
    was, now = (np.array(path.read_text().split(), float) for path in (original, tmp_path / "a.skels"))
    assert np.array_equal(was, now)
    for side in (".gloss", ".text", ".files"):
        assert original.with_suffix(side).read_bytes().split() == (tmp_path / f"a{side}").read_bytes().split()
