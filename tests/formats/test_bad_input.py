"""Whatever is in a file, the outcome is clips or one message. Whatever goes wrong in writing, the old file stays."""

import json
import os
import pickle
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pygltflib
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from signstudio import resources
from signstudio.core import Clip, InputError, Lexicon, load, load_limits, save
from signstudio.core.formats.registry import READABLE, WRITABLE
from tests.bodies import as_mediapipe, sign

FUZZ_EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "60"))
CLIP = sign(frames=6)
EXTENSIONS = [extension for each in READABLE for extension in each.extensions]
WHOLE = [".h5", ".skels", ".pose", ".bvh", ".glb", ".gltf", ".npy", ".npz", ".pt", ".mp4"]
TEXT_AND_TABLES = [".json", ".csv", ".parquet", ".zip"]


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The bytes of a good file of each format."""
    folder = tmp_path_factory.mktemp("whole")
    for extension in (".h5", ".skels", ".pose", ".bvh", ".glb", ".mp4"):
        save(folder / f"a{extension}", CLIP)
    gltf = pygltflib.GLTF2().load(folder / "a.glb")
    gltf.convert_buffers(pygltflib.BufferFormat.DATAURI)
    gltf.save(folder / "a.gltf")
    np.save(folder / "a.npy", as_mediapipe(CLIP.joints))
    np.savez_compressed(folder / "a.npz", as_mediapipe(CLIP.joints))
    torch.save({"a": torch.rand(3, 178, 3)}, folder / "a.pt")
    points = as_mediapipe(CLIP.joints).astype(float).round(3)
    frames = [{"pose": frame[:33].tolist(), "right_hand": frame[54:].tolist()} for frame in points]
    (folder / "a.json").write_text(json.dumps({"fps": 25, "frames": frames}))
    columns = {f"{axis}{n}": points[:, n, place] for n in range(75) for place, axis in enumerate("xyz")}
    np.savetxt(folder / "a.csv", points.reshape(6, -1), "%g", ",", header=",".join(columns))
    parquet.write_table(pa.table(columns), folder / "a.parquet", write_statistics=False, store_schema=False)
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        for number in range(3):
            archive.writestr(f"a_{number}_keypoints.json", json.dumps(FRAME))
    return {extension: (folder / f"a{extension}").read_bytes() for extension in WHOLE + TEXT_AND_TABLES}


def refusal(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError) as caught:
        load(path)
    assert str(caught.value).startswith(f"{path}: ")
    return str(caught.value)


@pytest.mark.parametrize("extension", [*EXTENSIONS, ".docx"])
def test_empty_files_junk_and_pickles_are_refused(tmp_path, extension):
    for content in (b"", b"hello, world\n" * 20, bytes(range(256)), pickle.dumps(Trap(tmp_path / "ran"))):
        refusal(tmp_path / f"a{extension}", content)
    assert not (tmp_path / "ran").exists()


def test_code_inside_arrays_and_torch_files_is_not_run(tmp_path):
    trap = Trap(tmp_path / "ran")
    np.save(tmp_path / "a.npy", np.array([[trap]]))
    np.savez(tmp_path / "a.npz", np.array([[trap]]))
    torch.save({"a": trap}, tmp_path / "a.pt")
    for name in ("a.npy", "a.npz", "a.pt"):
        with pytest.raises(InputError, match="could run code"):
            load(tmp_path / name)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("extension", WHOLE)
def test_cut_off_and_wrongly_named_files_are_refused(whole, tmp_path, extension):
    for share in (0.02, 0.5, 0.93):
        refusal(tmp_path / f"a{extension}", whole[extension][: int(share * len(whole[extension]))])
    for other in set(WHOLE) - {extension} - ({".npy", ".npz"} if ".np" in extension else {".glb", ".gltf"}):
        if {extension, other} - {".glb", ".gltf"}:
            refusal(tmp_path / f"a{other}", whole[extension])


def test_headers_that_claim_gigabytes_are_refused(whole, tmp_path):
    gltf = json.loads(whole[".gltf"])
    for accessor in gltf["accessors"]:
        accessor["count"] = 10**10
    claims = {
        ".npy": whole[".npy"].replace(b"(6, 75, 3), }" + b" " * 9, b"(6000000000, 75, 3), }"),
        ".bvh": whole[".bvh"].replace(b"Frames: 6", b"Frames: 900000"),
        ".pose": whole[".pose"].replace(struct.pack("<fI", 25, 6), struct.pack("<fI", 25, 2**31)),
        ".gltf": json.dumps(gltf).encode(),
    }
    for extension, content in claims.items():
        assert any(word in refusal(tmp_path / f"a{extension}", content) for word in ("promises", "claims", "cut off"))


def test_non_finite_values_and_absurd_rates_are_refused(whole, tmp_path):
    assert "not finite" in refusal(tmp_path / "a.skels", whole[".skels"].replace(b"0.000000", b"nan", 1))
    assert "frame rate" in refusal(tmp_path / "a.bvh", whole[".bvh"].replace(b"0.04000000", b"0.00001"))
    for value, cause in ((np.inf, "infinite"), (np.nan, "no frame shows a body")):
        np.save(tmp_path / "a.npy", np.full((5, 75, 3), value))
        with pytest.raises(InputError, match=cause):
            load(tmp_path / "a.npy")


edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 8), st.binary(max_size=4) | st.sampled_from([b"-1", b"9e99", b"}"]))
)


def mutated(original, edits, same_length=False):
    content = bytearray(original)
    for where, removed, inserted in edits[:3]:
        start = int(where**2 * len(content))  # structure comes early in a file
        content[start : start + (len(inserted) if same_length else removed)] = inserted
    return content


FLAT = [[round(500 + 400 * x), round(500 - 400 * y), 1] for x, y, _ in CLIP.joints[0].tolist()]
FRAME = {"people": [{"pose_keypoints_2d": np.ravel(FLAT[:8]).tolist(), "hand_left": np.ravel(FLAT[8:29]).tolist()}]}
TEXTS = {
    "index.csv": (Lexicon, b'path,start,end,glosses,priority\na.pose,0,2.16,"A, B",1\nb.pose,"1,200",3400,C,\n'),
    "limits.toml": (load_limits, (resources.LIMITS / "anatomical.toml").read_bytes()),
    "a_0_keypoints.json": (load, json.dumps(FRAME).encode()),
}


@pytest.mark.parametrize("name", TEXTS)
@settings(max_examples=FUZZ_EXAMPLES)
@given(edits=edits)
def test_fuzzed_tables_and_frames_are_read_or_give_a_message(tmp_path_factory, name, edits):
    (reader, original), path = TEXTS[name], tmp_path_factory.getbasetemp() / name
    path.write_bytes(mutated(original, edits))
    try:
        assert reader(path)
    except InputError as error:
        assert edits
        assert str(error).startswith(str(path))


@pytest.mark.parametrize("extension", [".skels", ".pose", ".bvh", ".glb", ".gltf", ".npy", ".npz", *TEXT_AND_TABLES])
@settings(max_examples=FUZZ_EXAMPLES)
@given(edits=edits.filter(bool), same_length=st.booleans())
def test_fuzzed_files_give_clips_or_a_message(whole, tmp_path_factory, extension, edits, same_length):
    path = tmp_path_factory.getbasetemp() / f"fuzzed{extension}"
    path.write_bytes(mutated(whole[extension], edits, same_length))
    try:
        assert all(np.isfinite(clip.joints).all() for clip in load(path))
    except InputError as error:
        assert str(error).startswith(str(path))


@pytest.mark.parametrize("extension", [each.extensions[0] for each in WRITABLE])
def test_nothing_is_overwritten_unasked_or_by_a_failed_export(tmp_path, extension):
    (path := tmp_path / f"a{extension}").write_text("precious")

    def failing():
        yield CLIP
        raise OSError(28, "No space left on device")

    with pytest.raises(InputError):
        save(path, CLIP)
    with pytest.raises(InputError, match="No space left"):
        save(path, failing(), overwrite=True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "precious")]


def test_a_killed_export_leaves_the_old_file(tmp_path):
    save(path := tmp_path / "a.h5", CLIP)
    script = (
        "import os, sys; from signstudio.core import load, save; clip = load(sys.argv[1])[0]\n"
        "save(sys.argv[1], (clip if n < 5 else os._exit(9) for n in range(9)))"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert len(load(path)) == 1


@pytest.mark.parametrize("joints", [np.zeros((0, 50, 3)), np.zeros((5, 150)), np.full((5, 50, 3), np.nan)])
def test_a_clip_refuses_bad_joints(joints):
    with pytest.raises(InputError):
        Clip(joints)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("room", [2_000, 25_000, 60_000])
def test_a_disk_that_fills_up_gives_a_message_and_leaves_the_old_file(tmp_path, room):
    save(tmp_path / "in.h5", [CLIP] * 20)
    save(tmp_path / "out.h5", CLIP)
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    command = [
        sys.executable,
        "-B",
        "-c",
        f"{limit}; import signstudio.app.__main__",
        "convert",
        "in.h5",
        "-o",
        "out.h5",
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "Error: out.h5: File too large\n")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.h5", "out.h5"]
    assert len(load(tmp_path / "out.h5")) == 1
