"""Work is never lost."""

import shutil
import subprocess
import sys

import numpy as np

from signstudio.app.window.widgets.theme import LIGHT, theme
from signstudio.core import save
from tests.bodies import sign
from tests.test_stored import STORED

CRASH = """
import os, sys
from pathlib import Path
from signstudio.app.window.launch import open_window, start_qt
application = start_qt()
window = open_window([Path(sys.argv[2])], Path(sys.argv[1]))
studio = window.studio
while studio.documents.worker.busy:
    application.processEvents()
studio.session.change(mirror=True)
studio.autosave.worker.busy_changed.connect(lambda busy: busy or os._exit(9))
application.exec()
"""


def test_a_project_reopens_whole_after_its_sources_have_moved(user, tmp_path):
    (lexicon := (sources := tmp_path / "sources") / "signs").mkdir(parents=True)
    for seed, name in enumerate(("SUN", "O", "X", "UNUSED")):
        save(lexicon / f"{name}.pose", sign(seed))
    save(sources / "many.h5", [sign(5), sign(6, fps=30)])
    save(sources / "real.bvh", sign(7))
    model = shutil.copy(STORED / "generator-1.safetensors", sources)
    user.drop(lexicon, model, sources / "many.h5")
    user.paste("CAT sun, ox [many#2]")
    user.session.select(4)
    user.set("Speed", 1.5)
    user.set("Limits", "anatomical")
    user.studio.documents.open_to_compare(sources / "real.bvh")
    user.wait()
    clip, other = user.clip, user.other
    assert user.window.isWindowModified()
    user.menu("save", tmp_path / "my work")
    assert (user.window.windowTitle(), user.window.isWindowModified()) == ("my work[*] – signstudio", False)

    sources.rename(tmp_path / "moved")
    user.press("Ctrl+S")  # saving again must not lose the copies
    user.quit()
    user.launch(tmp_path / "my work.signstudio")
    assert (user.text, user.clip.spans, user.studio.documents.unsaved) == ("CAT sun, ox [many#2]", clip.spans, False)
    assert np.array_equal(user.clip.joints, clip.joints)
    assert np.array_equal(user.other.joints, other.joints)
    user.paste("[many#2] xo DOG sun")
    user.press("Ctrl+S")
    user.menu("new")
    assert (user.text, user.window.export_button.isEnabled(), user.right.view.report) == ("", False, None)
    user.window.menus.recent.aboutToShow.emit()
    user.window.menus.recent.actions()[0].trigger()
    user.wait()
    assert user.clip.glosses == ("sign", "X", "O", "DOG", "SUN")


def test_closing_with_unsaved_work_asks(user, tmp_path):
    user.paste("BOOK")
    user.answers = ["Cancel", "Cancel", "Save", "Save"]
    user.window.close()
    user.menu("new")
    user.will_choose(tmp_path / "missing" / "a.signstudio")
    user.window.close()
    user.wait()
    assert (user.window.isVisible(), user.text, len(user.asked)) == (True, "BOOK", 3)
    assert "No such file" in user.notices.text
    user.will_choose(tmp_path / "a.signstudio")
    user.window.close()
    user.until(lambda: not user.window.isVisible())
    assert not list(user.home.glob("autosave/*"))
    user.launch(tmp_path / "a.signstudio")
    assert user.clip.glosses == ("BOOK",)


def test_work_is_recovered_after_a_crash_but_not_taken_from_an_open_window(user, tmp_path):
    save(source := tmp_path / "a.h5", sign())
    assert subprocess.run([sys.executable, "-c", CRASH, user.home, source], timeout=120).returncode == 9
    source.unlink()
    user.quit()
    user.launch()  # and is closed without an answer, which must not lose the copy
    user.quit()
    user.launch()
    user.click("Recover it")
    assert (user.text, user.control("Mirror all").isChecked(), user.studio.documents.unsaved) == ("[a]", True, True)
    assert np.allclose(user.clip.raw[:, 7] * [-1, 1, 1], sign().joints[:, 4])
    assert list(user.home.glob("autosave/*.signstudio")) == [user.studio.autosave.path]
    assert user.studio.autosave.abandoned() == []


def test_the_layout_is_remembered(user):
    user.window.resize(1300, 700)
    user.window.docks["Library"].close()
    user.panel("Joints")
    user.click("Trails")
    user.menu("light")
    user.quit()
    user.launch()
    window = user.window
    assert (window.size().toTuple(), window.library.isVisible(), window.joints.isVisible()) == (
        (1300, 700),
        False,
        True,
    )
    assert (window.menus["trails"].isChecked(), theme(), user.pixels(user.right.view).mean() > 150) == (
        True,
        LIGHT,
        True,
    )
    window.docks.reset()
    user.until(lambda: window.library.isVisible() and window.settings.isVisible())


def test_preferences_version_1(user):
    user.quit()
    shutil.copy(STORED / "window-1.ini", user.home / "window.ini")
    user.launch()
    assert (theme(), user.window.joints.isVisible(), user.studio.preferences.recent) == (
        LIGHT,
        True,
        ["你好.pose", "b.h5"],
    )
