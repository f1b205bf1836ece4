"""Old taught models are deleted, but only those that nothing can need."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from signstudio.app.window.state.studio import Studio
from tests.bodies import sign


def teach(user, gloss, take=1):
    user.studio.teacher.teach(lambda _: [replace(sign(take), spans=(), glosses=(gloss,), name=gloss)])
    user.wait()
    return Path(user.session.sentence.model)


def restart(user):
    user.quit()
    user.launch()
    return set((user.home / "taught").iterdir())


def test_models_that_were_built_on_go_and_their_projects_still_open(user, tmp_path):
    first = teach(user, "OKAPI")
    user.paste("OKAPI")
    signed = user.clip.joints
    user.menu("save", tmp_path / "okapi.signstudio")
    teach(user, "ZEBU")
    assert len(restart(user)) == 1
    last = teach(user, "YAK")
    assert restart(user) == {last}
    assert {"OKAPI", "ZEBU", "YAK"} <= set(user.session.known)
    assert str(first) not in user.studio.preferences.recent
    user.menu("open", tmp_path / "okapi.signstudio")
    assert np.array_equal(user.clip.joints, signed)


def test_models_stay_if_a_command_names_them_or_they_alone_have_a_sign(user):
    named = teach(user, "OKAPI")
    user.menu("command")
    with_old_take = teach(user, "ZEBU")
    in_use = teach(user, "ZEBU", take=2)
    undone = teach(user, "YAK")
    user.menu("undo")
    assert restart(user) == {named, with_old_take, in_use, undone}


def test_nothing_is_deleted_while_another_window_is_open(user):
    first = teach(user, "OKAPI")
    other = Studio(user.home)
    last = teach(user, "ZEBU")
    assert restart(user) == {first, last}
    other.close()
