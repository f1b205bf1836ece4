"""JSON, tables, folders, zips and other programs' HDF5 files, as projects of the field shape them."""

import json
import zipfile
from pathlib import PurePosixPath

import h5py
import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from signstudio.core import FACE_NAMES, InputError, load
from signstudio.core.formats.finding import is_recording, recordings_among, recordings_in
from signstudio.core.formats.layouts.catalogue import BODY_25, BODY_25B, COCO, HAND_NAMES, MEDIAPIPE_NAMES
from tests.formats.tracked import (
    FRAMES,
    LEFT,
    POINTS,
    POSE,
    RIGHT,
    assert_is_the_sign,
    body_in,
    detected,
    mesh,
    read,
)

PARTS = {"pose": POSE, "left_hand": LEFT, "right_hand": RIGHT}
EACH_FRAME = range(FRAMES)


def objects(points):
    return [{"x": x, "y": y, "z": z, "visibility": 0} for x, y, z in points.tolist()]


def person(frame, order=BODY_25, shift=0, ending="_2d"):
    parts = {"pose": body_in(order, 25), "hand_left": LEFT, "hand_right": RIGHT}
    return {
        f"{name}_keypoints{ending}": (detected(part)[frame] + [shift, 0, 0]).ravel().tolist()
        for name, part in parts.items()
    }


def wholebody(frame):
    points = detected(np.hstack([body_in(COCO, 23), mesh(68), LEFT, RIGHT]))[frame]
    return {"keypoints": points[:, :2].tolist(), "keypoint_scores": points[:, 2].tolist(), "bbox": [[0, 0, 9, 9]]}


DOCUMENTS = {
    "rows": POINTS.reshape(FRAMES, -1).tolist(),
    "numbers as text": POINTS.astype(str).tolist(),
    "one key": {"label": "x", "landmarks": POINTS.tolist(), "size": [1920, 1080]},
    "columns": {
        f"{name}_{axis}": part[..., place].tolist()
        for name, part in {"pose": POSE, "hand1": LEFT, "hand2": RIGHT}.items()
        for place, axis in enumerate("xy")
    },
    "frames of objects": {"frames": [{f"{n}Landmarks": objects(p[t]) for n, p in PARTS.items()} for t in EACH_FRAME]},
    "world points too": [
        {"pose_world": objects(3 * POSE[t, ::-1])} | {name: objects(part[t]) for name, part in PARTS.items()}
        for t in EACH_FRAME
    ],
    "letters for keys": [
        {"fj": mesh()[t, 200:236].tolist(), "p": POSE[t].tolist(), "l": LEFT[t].tolist(), "r": RIGHT[t].tolist()}
        for t in EACH_FRAME
    ],
    "a list of hands": [
        {"pose": [objects(POSE[t])], "hands": [objects(RIGHT[t]), objects(LEFT[t])]} for t in EACH_FRAME
    ],
    "numbered keys": {f"frame_{t + 7}": {n: p[t].tolist() for n, p in PARTS.items()} for t in EACH_FRAME[::-1]},
    "named points": [
        {
            "body": dict(sorted(zip(MEDIAPIPE_NAMES, objects(POSE[t]), strict=True), key=str)),
            "hands": {"left": dict(zip(HAND_NAMES, objects(LEFT[t]), strict=True)), "right": objects(RIGHT[t])},
        }
        for t in EACH_FRAME
    ],
    "openpose frames": [{"version": 1.3, "people": [person(t)]} for t in EACH_FRAME],
    "one person, not in a list": [{"people": {"person_id": -1} | person(t)} for t in EACH_FRAME],
    "mmpose": {"instance_info": [{"frame_id": t + 1, "instances": [wholebody(t)]} for t in EACH_FRAME]},
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_json_is_read_by_key_and_shape(tmp_path, name):
    (clip,) = read(tmp_path / "a.json", "\ufeff" + json.dumps(DOCUMENTS[name], indent=1))
    assert_is_the_sign(clip)
    assert is_recording(tmp_path / "a.json")


def test_json_gives_its_rate_gloss_gaps_and_expression(tmp_path):
    frames = [
        {"frame": t, "face_blendshapes": {"mouthLeft": 0.4}} | {n: p[t].tolist() for n, p in PARTS.items()}
        for t in EACH_FRAME
    ]
    frames[2]["left_hand"], frames[3]["left_hand"], frames[4]["left_hand"] = None, [], [0] * 63
    del frames[8]
    (clip,) = read(tmp_path / "a.json", {"gloss": "thank you", "fps": 30, "frames": frames})
    assert (len(clip), clip.fps, clip.glosses) == (FRAMES, 30, ("thank-you",))
    assert not clip.observed[[2, 3, 4, 8], 8].any()
    assert np.flatnonzero(~clip.face_observed).tolist() == [8]
    assert np.allclose(clip.face[:, FACE_NAMES.index("mouthLeft")], 0.4)


@pytest.mark.parametrize("as_list", [False, True])
def test_json_may_hold_many_clips(tmp_path, as_list):
    frames = DOCUMENTS["letters for keys"]
    clips = {"00335": frames, "69241": frames[:7]}
    document = {"data": [{"id": name, "frames": own} for name, own in clips.items()]} if as_list else clips
    assert [(clip.name, len(clip)) for clip in read(tmp_path / "a.json", document)] == [("00335", FRAMES), ("69241", 7)]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"name": "hello", "fps": 30}, "no landmarks were found"),
        ({"tracks": [{"bone": "rightHand", "keys": [[0, 0, 0, 0, 1]] * 8}] * 30}, "not a known layout"),
        ({"pose": POSE.tolist(), "left_hand": LEFT[:5].tolist()}, "differ in their number of frames"),
        ({"pose": POSE.tolist(), "left_hand": (LEFT - LEFT[:, :1]).tolist()}, "moved to the origin"),
        ([[0.5] * 5000, *[[1]] * 5000], "differ too much"),
        ([{"frame": n, "pose": POSE[0].tolist()} for n in (0, 900_000)], "most are missing"),
    ],
)
def test_json_that_holds_no_signing_is_refused_with_the_cause(tmp_path, document, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.json", document)


def text(header, rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\r\n" for row in [header, *rows] if row)


ROWS = POINTS.reshape(FRAMES, -1).tolist()
NUMBERED = [f"{name}_{n}_{axis}" for name, part in PARTS.items() for n in range(part.shape[1]) for axis in "xyz"]
NAMES = [*MEDIAPIPE_NAMES, *(f"{side}_hand_{name}" for side in ("left", "right") for name in HAND_NAMES)]
LONG = [[t + 20, name, n, *p[t, n]] for name, p in PARTS.items() for n in range(p.shape[1]) for t in EACH_FRAME[::-1]]
LONG_HEADER = ["frame", "type", "landmark_index", "x", "y", "z"]
TABLES = {
    "numbered": text(["frame", *NUMBERED], [[t, *row] for t, row in enumerate(ROWS)][::-1]),
    "named": text([f"{name}_{axis}".upper() for name in NAMES for axis in "xyz"], ROWS, "\t"),
    "x1 y1 z1": text(
        ["class", *(f"{axis}{n + 1}" for n in range(75) for axis in "xyz")], [["a", *row] for row in ROWS]
    ),
    "no header": text([], ROWS),
    "pandas": text(["", *range(225)], [[t, *row] for t, row in enumerate(ROWS)]),
    "spreadsheet": "\ufeffMy signs" + ";" * 224 + "\r\n\r\n" + text(NUMBERED, ROWS, ";").replace(".", ",") + ";" * 224,
    "long": text(LONG_HEADER, LONG),
    "lists of points": text(list(PARTS), [[f'"{p[t].tolist()}"' for p in PARTS.values()] for t in EACH_FRAME]),
    "lists of frames, y up": text(
        [f"{name}_{axis}" for name in NAMES for axis in "XY"],
        [[f'"{frames}"' for frames in (POINTS[..., :2] * [1, -1] + [0, 1]).reshape(FRAMES, -1).T.tolist()]],
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_are_read_by_their_columns(tmp_path, name):
    (clip,) = read(tmp_path / "a.csv", TABLES[name])
    assert_is_the_sign(clip)
    assert is_recording(tmp_path / "a.csv") or name.startswith("lists of points")


def test_a_table_may_hold_many_clips_and_give_their_times(tmp_path):
    rows = [[label, 50 * t, *row] for label in ("CAT", "DOG", "CAT") for t, row in enumerate(ROWS)]
    clips = read(tmp_path / "a.csv", text(["label", "timestamp", *NUMBERED], rows))
    assert [(clip.glosses, len(clip), clip.fps) for clip in clips] == [
        ((g,), FRAMES, 20) for g in ("CAT", "DOG", "CAT")
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text(NUMBERED, ROWS)[:-300], "cut off"),
        (text(NUMBERED, [["oops", *ROWS[0][1:]], *ROWS]), "pose_0_x should hold numbers, not 'oops'"),
        (text(["label", *NUMBERED], [["CAT" + "." * (t == 3), *row] for t, row in enumerate(ROWS)]), "only row 4"),
        (text(LONG_HEADER, LONG + LONG), "occurs twice"),
        (text(["frame", *NUMBERED], [[0, *row] for row in ROWS]), "occurs twice"),
        ("path,glosses\na.pose,A\n", "no landmarks"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.csv", content)


def test_parquet_is_read_like_any_table(tmp_path):
    parquet.write_table(pa.table(dict(zip(LONG_HEADER, zip(*LONG, strict=True), strict=True))), tmp_path / "a.parquet")
    assert np.array_equal(load(tmp_path / "a.parquet")[0].joints, read(tmp_path / "a.npy", POINTS)[0].joints)


def write_frames(folder):
    folder.mkdir(parents=True)
    for number, row in enumerate(ROWS):
        np.save(folder / f"{number}.npy", row)
    return folder


def write_openpose(path, people):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("__MACOSX/take/._a_0_keypoints.json", "junk")
        for t in EACH_FRAME:
            archive.writestr(f"take/a_{t}_keypoints.json", json.dumps({"version": 1.3, "people": people(t)}))
    return path


def test_a_folder_of_frames_is_one_recording_in_the_order_of_their_numbers(cli, tmp_path):
    take = write_frames(tmp_path / "HELLO" / "0")
    for path in (take, take / "3.npy"):
        assert_is_the_sign(*load(path))
    assert "Wrote 1 clip " in cli("convert", *take.iterdir(), "-o", "a.h5")


@pytest.mark.parametrize(("order", "ending"), [(BODY_25, ""), (BODY_25B, "_2d")])
def test_openpose_may_be_zipped_old_or_of_another_model(tmp_path, order, ending):
    path = write_openpose(tmp_path / "a.zip", lambda t: [person(t, order, ending=ending)])
    assert is_recording(path)
    assert_is_the_sign(*load(path))


def test_the_one_who_signs_is_followed_and_two_who_sign_are_a_question(tmp_path):
    def with_bystander(t):
        return [person(0, shift=900), person(t)][:: (-1) ** t] if t != 6 else [person(0, shift=900)]

    (clip,) = load(write_openpose(tmp_path / "a.zip", with_bystander))
    assert_is_the_sign(clip)
    assert np.flatnonzero(~clip.observed.any(axis=1)).tolist() == [6]
    path = write_openpose(tmp_path / "b.zip", lambda t: [person((t + 5) % FRAMES, shift=900), person(t)])
    with pytest.raises(InputError, match="set the person to left or right"):
        load(path)
    assert_is_the_sign(*load(path, person="left"))


def test_archives_hold_a_clip_in_each_array_or_one_in_parts(tmp_path):
    np.savez(tmp_path / "parts.npz", **PARTS, fps=[30])
    np.savez(tmp_path / "signs.npz", face=POINTS, left=POINTS, body=POINTS, onehot=np.eye(3))
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["hello"], file["hello"].attrs["fps"] = POINTS, 50
        file.create_group("test/bye").update(PARTS)
    assert [(clip.name, clip.fps) for clip in load(tmp_path / "parts.npz")] == [("parts", 30)]
    assert [clip.name for clip in load(tmp_path / "signs.npz")] == ["face", "left", "body"]
    assert [(clip.name, clip.fps) for clip in load(tmp_path / "a.h5")] == [("hello", 50), ("test/bye", 25)]


def test_recordings_are_told_from_frames_labels_and_lexicons(tmp_path):
    write_frames(tmp_path / "HELLO" / "0")
    (tmp_path / "numbers").mkdir()
    for name in ("numbers/1.npy", "numbers/2.npy", ".hidden.npy"):
        np.save(tmp_path / name, POINTS)
    (tmp_path / "TAKE.MTS").touch()
    (tmp_path / "index.csv").write_text("path,glosses\nnumbers/1.npy,ONE\n")
    (tmp_path / "labels.json").write_text(json.dumps([{"gloss": "book", "bbox": [1, 2, 3, 4], "fps": 25}] * 200))
    (tmp_path / "a.json").write_text(json.dumps(DOCUMENTS["columns"]))
    files = [PurePosixPath(path.relative_to(tmp_path).as_posix()) for path in tmp_path.rglob("*") if path.is_file()]
    expected = {"HELLO/0", "TAKE.MTS", "a.json", "numbers/1.npy", "numbers/2.npy"}
    assert {path.relative_to(tmp_path).as_posix() for path in recordings_in(tmp_path)} == expected
    assert set(map(str, recordings_among(files, lambda name: (tmp_path / name).read_bytes()[:4096]))) == expected
    with zipfile.ZipFile(tmp_path / "lexicon.zip", "w") as archive:
        archive.write(tmp_path / "numbers/1.npy", "ONE.npy")
    assert not is_recording(tmp_path / "lexicon.zip")
