"""RANDOM_ACTIONS=10000 makes this the full stress test, and RANDOM_SEED picks another stream."""

import gc
import os
import random
import shutil
from collections import Counter
from contextlib import suppress
from itertools import count

import numpy as np

from signstudio.app.window.state.documents import Documents
from signstudio.core import load
from signstudio.core.projects.copies import KINDS, models_of
from signstudio.core.projects.file import load_project
from signstudio.core.projects.rendering import render_project
from signstudio.core.scene.figure import figure
from signstudio.core.scene.mannequin.mannequin import mannequin
from signstudio.core.sentences.library import Library
from signstudio.core.support.errors import InputError
from tests.window.monkey import Monkey, same

ACTIONS, SEED = int(os.environ.get("RANDOM_ACTIONS", "60")), int(os.environ.get("RANDOM_SEED", "0"))


class Saves:
    """Keeps a copy of each project that the window saves, by whatever route, with what the window then had."""

    def __init__(self, monkeypatch, folder):
        self.unchecked, numbers, writer = [], count(), Documents.writer

        def watched_writer(documents, path, beside=False):
            write, session = writer(documents, path, beside), documents.session
            project, library = session.project, session.library
            rendering = None if documents.worker.busy else session.current  # the work before it may reread a source

            def write_and_copy():
                lacking = write()
                copy = shutil.copy(path, folder / f"{next(numbers)}.signstudio")
                self.unchecked.append((copy, project, models_in(project, library), rendering))
                return lacking

            return write if beside else write_and_copy

        monkeypatch.setattr(Documents, "writer", watched_writer)


def settings_of(project):
    """A model may be unpacked to another path, and a lexicon that the sentence does not use may have gone."""
    unnamed = {
        "sentence": project.sentence.changed(model=None, transitions=None),
        "comparison": project.comparison.changed(model=None),
    }
    return project.changed(**unnamed, recogniser=None, lexicons=())


def models_in(project, library):
    """What each holds, bar any that can no longer be read."""
    digests = {}
    for role, model in models_of(project).items():
        with suppress(InputError):
            digests[role] = model and library.models.file(KINDS[role], model).digest
    return digests


def check_save(file, project, models, rendering, library):
    reopened, own_library, _ = load_project(file, library, file.with_name("models"))
    file.unlink()
    assert settings_of(reopened) == settings_of(project)
    assert models_in(reopened, own_library) == models
    if rendering:
        again = render_project(reopened, own_library)
        assert same(again.right.clip, rendering.right.clip)
        assert same(again.left.clip, rendering.left.clip)


def check_panes(user):
    session, view = user.session, user.right.view
    fresh = render_project(session.project, Library(session.library.models, session.library.recordings))
    assert same(user.clip, fresh.right.clip)
    assert same(user.other, fresh.right.clip if user.left.view.from_aside else fresh.left.clip)
    avatar, frame = user.studio.viewpoint.avatar or mannequin(), fresh.right.frame_at(user.playhead.frame)
    posed = figure(avatar, fresh.right.clip, frame)
    assert view.shown.avatar is avatar
    assert np.array_equal(view.shown.matrices, posed.matrices)
    assert np.array_equal(view.shown.face, posed.face)


def features_in_use(user):
    items, signer = user.session.sentence.items, user.studio.cast.choice
    used = {
        f"language {user.session.language}": True,
        "corrections": any(item.corrections for item in items),
        "face ranges": any(item.face for item in items),
        "a recording": any(item.file.endswith(".mp4") for item in items),
        "a source that is gone": any(item.file and not os.path.lexists(item.file) for item in items),
        "the human": signer == "human",
        "a character": signer.endswith(".glb"),
    }
    return [feature for feature, in_use in used.items() if in_use]


def test_random_use_never_fails_loses_work_or_leaves_a_stale_result(user, camera, tmp_path, tmp_path_factory):
    monkey, checked = Monkey(user, tmp_path, random.Random(SEED)), Counter()
    saves = Saves(user.monkeypatch, tmp_path_factory.mktemp("saves"))
    for step in range(1, ACTIONS + 1):
        monkey.close_while_exporting() if step % 200 == 50 else monkey.act()
        user.wait()
        session = user.session
        assert user.text == session.text
        if session.current:
            check_panes(user)
            checked.update(["renders", *features_in_use(user)])
        else:
            assert session.problem or session.unknown or not session.sentence.signs
            assert not user.window.export_button.isEnabled()
        while saves.unchecked:
            check_save(*saves.unchecked.pop(), session.library)
            checked["saves"] += 1
        if step % 20 == 0:
            gc.collect()  # as the product's timer does
    monkey.closing = True
    print("Checked:", dict(checked))
    assert checked["renders"] > ACTIONS / 5
    assert checked["saves"]
    assert all(load(path) for path in tmp_path.glob("out.[hg]*"))
