import shutil

import h5py
import numpy as np
import pytest

from signstudio.core import Clip, InputError, Library, Sentence, load, render
from signstudio.core.projects import file
from signstudio.core.projects.alignment import by_clock, by_movement
from signstudio.core.projects.file import load_project, save_project
from signstudio.core.projects.project import Project
from signstudio.core.projects.rendering import render_project
from tests.bodies import sign
from tests.test_stored import STORED


def test_project_version_1(tmp_path):
    project, library, remark = load_project(STORED / "project-1.signstudio", Library(), tmp_path)
    assert (project.text, project.comparison.against, project.sentence.items[3].speed, remark) == (
        "CAT 你好, [take]",
        "seed",
        1.5,
        "",
    )
    assert project.sentence.refinement.limits.name == "paper (edited)"
    clip = render(project.sentence, library)
    assert [(span.label, span.origin) for span in clip.spans] == [
        ("CAT", "generated"),
        ("你好", "lexicon"),
        ("sign", "clip"),
    ]


def test_a_project_that_now_signs_otherwise_shows_the_saved_clip(tmp_path):
    library = Library()
    project = Project(text="BOOK", sentence=Sentence(items=library.parser(None).items("BOOK")))
    save_project(path := tmp_path / "a.signstudio", project, library, sign())  # as if by another starter
    project, library, remark = load_project(path, library, tmp_path)
    assert "no longer signs as it did" in remark
    assert np.array_equal(render_project(project, library).left.clip.joints, sign().joints)
    assert np.array_equal(load(shutil.copy(path, tmp_path / "a.h5"))[0].joints, sign().joints)


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"project_version": 3}, "upgrade signstudio"),
        ({"project": "{"}, "Invalid JSON"),
        ({"project": '{"sentence": {"seed": "x"}}'}, "sentence.seed"),
        ({"project": 7}, "damaged"),
    ],
)
def test_a_damaged_or_newer_project_is_refused(tmp_path, attributes, message):
    with h5py.File(shutil.copy(STORED / "project-1.signstudio", tmp_path), "r+") as stored:
        stored.attrs.update(attributes)
    with pytest.raises(InputError, match=rf"project-1\.signstudio: .*{message}"):
        load_project(tmp_path / "project-1.signstudio", Library(), tmp_path)


def test_other_files_and_oversized_ones_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="clips, not a project"):
        load_project(STORED / "clips-1.h5", Library(), tmp_path)
    monkeypatch.setattr(file, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="at most"):
        load_project(STORED / "project-1.signstudio", Library(), tmp_path)


def test_alignment_finds_a_known_warp():
    clip = sign(frames=80)
    warp = (79 * np.linspace(0, 1, 50) ** 1.5).round().astype(int)
    found = by_movement(clip, Clip(clip.joints[warp]))
    assert np.abs(clip.joints[found] - clip.joints[warp]).max() < 0.02
    assert np.median(np.abs(found - warp)[15:42]) <= 1
    assert by_clock(Clip(clip.joints, fps=50), clip).tolist() == list(range(0, 80, 2))
