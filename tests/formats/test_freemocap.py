"""True 3-D points in each of the forms that FreeMoCap saves: millimetres, z up, and the right hand first."""

import json
import shutil

import numpy as np
import pytest

from signstudio.core import load
from signstudio.core.body.skeleton import LEFT, RIGHT
from signstudio.core.formats.finding import is_recording
from signstudio.core.formats.layouts.catalogue import HAND_NAMES, MEDIAPIPE_NAMES
from tests.formats.tracked import CLIP, FRAMES, read

Y_UP = CLIP.joints.astype(float)
Z_UP = Y_UP[..., [0, 2, 1]] * [1000, -1000, 1000]
NANOSECONDS = 1.7e18 + np.arange(FRAMES) * 1e9 / 30


def parts_of(joints):
    body = np.full((FRAMES, len(MEDIAPIPE_NAMES), 3), np.nan)
    body[:, [0, 12, 14, 16, 11, 13, 15]] = joints[:, [0, *range(2, 8)]]
    return {"body": body, "right_hand": joints[:, RIGHT.hand], "left_hand": joints[:, LEFT.hand]}


def named_points():
    for part, points in parts_of(Z_UP).items():
        names = MEDIAPIPE_NAMES if part == "body" else [f"{number:04}" for number in range(21)]
        yield from ((part, name, points[:, place]) for place, name in enumerate(names))
    yield "com", "right_hand", Z_UP[:, RIGHT.wrist]  # a centre of mass


def write_tables(folder):
    for part, points in parts_of(Z_UP).items():
        names = [f"{part}_{name}" for name in HAND_NAMES]
        if part == "body":
            names = [*MEDIAPIPE_NAMES, "right_hand_middle", "left_hand_middle"]
            points = np.hstack([points, Z_UP[:, [RIGHT.finger("middle"), LEFT.finger("middle")]]])
        header = "".join(f"{name}_x, {name}_y, {name}_z," for name in names)
        np.savetxt(folder / f"{part}_trajectories.csv", points.reshape(FRAMES, -1), delimiter=",", header=header)


def test_a_table_for_each_part_keeps_its_true_depth(tmp_path):
    write_tables(tmp_path)
    assert is_recording(tmp_path)
    assert np.allclose(load(tmp_path)[0].joints, CLIP.joints, atol=1e-4)


def test_the_tables_may_be_zipped(tmp_path):
    (tmp_path / "csv").mkdir()
    write_tables(tmp_path / "csv")
    (clip,) = load(shutil.make_archive(tmp_path / "take", "zip", tmp_path, "csv"))
    assert clip.name == "take"
    assert np.allclose(clip.joints, CLIP.joints, atol=1e-4)


def test_prepare_says_why_an_array_among_the_tables_is_left_out(cli, tmp_path):
    (folder := tmp_path / "takes/CAT/take1").mkdir(parents=True)
    write_tables(folder)
    np.save(folder / "skeleton_3d.npy", Z_UP)
    printed = cli("prepare", "takes", "-o", "corpus.h5")
    assert "skeleton_3d.npy: its folder is read as one recording" in printed
    assert [clip.glosses for clip in load("corpus.h5")] == [("CAT",)]


def test_one_hands_table_is_enough(tmp_path):
    write_tables(tmp_path)
    (tmp_path / "left_hand_trajectories.csv").unlink()
    (clip,) = load(tmp_path)
    assert np.allclose(clip.joints[:, RIGHT.hand], CLIP.joints[:, RIGHT.hand], atol=1e-4)
    assert not clip.observed[:, LEFT.hand].any()


@pytest.mark.parametrize("joints", [Z_UP, Y_UP], ids=["z up", "y up"])
def test_an_array_with_the_right_hand_first_has_each_hand_on_its_arm(tmp_path, joints):
    (clip,) = read(tmp_path / "skeleton_3d.npy", np.hstack(list(parts_of(joints).values())))
    assert np.allclose(clip.joints, CLIP.joints, atol=1e-4)


def by_frame_table():
    lines = ["frame,timestamp,model,keypoint,x,y,z"]
    for part, name, places in named_points():
        side, _, model = part.rpartition("_")
        point = f"{side}_{name}".lstrip("_")
        for frame, (x, y, z) in enumerate(places):
            lines.append(f"{frame},{NANOSECONDS[frame]},mediapipe_{model},{point},{x},{y},{z}")
    return "\n".join(lines)


def by_frame_json():
    frames = {}
    for frame in range(FRAMES):
        points = {f"{part}_{name}": dict(zip("xyz", at[frame], strict=True)) for part, name, at in named_points()}
        frames[frame] = {"timestamps": {"mean": NANOSECONDS[frame]}, "tracked_points": points}
    return json.dumps({"data_by_frame": frames})


@pytest.mark.parametrize(("name", "content"), [("by_frame.csv", by_frame_table), ("by_frame.json", by_frame_json)])
def test_time_stamps_in_nanoseconds_give_the_rate(tmp_path, name, content):
    (clip,) = read(tmp_path / name, content())
    assert clip.fps == 30
    assert np.allclose(clip.joints, CLIP.joints, atol=1e-4)
