"""Frame rates are never changed or guessed in silence, and a failure to read never costs a file."""

from dataclasses import replace

import numpy as np
import pytest

from signstudio.core import InputError, load, save
from signstudio.core.formats.hints import rate_was_assumed
from signstudio.core.support.errors import DAMAGE, blame
from tests.bodies import sign

CLIP = sign(frames=8, fps=50)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("bare.npy", CLIP.joints)
    return tmp_path


@pytest.mark.parametrize("extension", ["h5", "pose", "bvh"])
def test_fps_is_for_files_that_state_none(cli, folder, extension):
    save(stated := f"stated.{extension}", replace(CLIP, name="stated"))
    for options, rates, remark in (
        ([], [25, 50], "not stored for bare; 25 fps was assumed"),
        (["--fps", 30], [30, 50], "stored for stated was kept"),
        (["--force-fps", 30], [30, 30], ""),
    ):
        printed = cli("convert", "bare.npy", stated, "-o", "out.h5", "--overwrite", *options)
        assert [clip.fps for clip in load("out.h5")] == rates
        assert [rate_was_assumed(clip) for clip in load("out.h5")] == [not options, False]
        assert remark in printed


def test_a_rate_that_was_assumed_or_is_impossible_gives_way(folder):
    save("a.h5", load("bare.npy"))
    (clip,) = load("a.h5", default_fps=30)
    assert (clip.fps, rate_was_assumed(clip)) == (30, False)
    np.savez("a.npz", CLIP.joints, fps=1000)
    assert load("a.npz", default_fps=30)[0].fps == 30


@pytest.mark.parametrize(
    ("broken", "output"), [("all.h5", "all.h5"), ("all.h5", "sub/../all.h5"), ("bare.pose", "{name}.pose")]
)
def test_an_input_that_cannot_be_read_is_never_replaced(cli, folder, broken, output):
    (folder / "sub").mkdir()
    (folder / broken).write_text("precious")
    message = cli("convert", "bare.npy", broken, "-o", output, "--overwrite", fails=True)
    assert "nothing was written" in message
    assert (folder / broken).read_text() == "precious"


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("DefaultCPUAllocator: can't allocate memory")])
def test_a_lack_of_memory_is_not_called_damage(error):
    with pytest.raises(InputError, match=r"^a\.pt: there is not enough free memory"), blame("a.pt", *DAMAGE):
        raise error
