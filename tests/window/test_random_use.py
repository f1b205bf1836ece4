import os
import random

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox

from signstudio.core import render, save
from tests.bodies import as_mediapipe, sign

WORDS = ["HELLO", "book", "CAR", "I", ",", ".", "zzz", "[many#2]", "[many#9]", "[gone]", "ab", "[", "你好", "😀"]


def test_random_use_never_fails_or_leaves_a_stale_result(user, tmp_path, caplog):
    rng, window, session = random.Random(0), user.window, user.session
    (tmp_path / "letters").mkdir()
    for name in ("a.pose", "letters/A.pose", "letters/B.bvh"):
        save(tmp_path / name, sign(len(name)))
    save(tmp_path / "many.h5", [sign(1, frames=1), sign(2, frames=90, fps=60)])
    np.save(tmp_path / "b.npy", as_mediapipe(sign(3).joints))
    (tmp_path / "bad.glb").write_text("junk")
    files = sorted(tmp_path.iterdir())

    def turn_a_control():
        control = rng.choice([c for form in window.forms for c in form.controls.values() if c.isVisible()])
        if isinstance(control, QCheckBox):
            control.toggle()
        elif isinstance(control, QComboBox):
            control.setCurrentIndex(rng.randrange(control.count() or 1))
        else:
            control.setValue(control.minimum() + rng.choice([0, 1, 2, 7, 30]))

    def click(widget, x=5):
        user.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=QPoint(x, 5))

    actions = [
        *[turn_a_control] * 4,
        lambda: window.gloss_box.setText(" ".join(rng.choices(WORDS[:5] * 5 + WORDS, k=rng.randrange(5)))),
        lambda: user.qtbot.keyClick(window.gloss_box, Qt.Key.Key_Backspace),
        lambda: window.documents.open(rng.sample(files, 2), append=len(session.text) < 30),
        lambda: window.documents.export(tmp_path / f"out.{rng.choice(['h5', 'glb', 'eaf'])}", overwrite=True),
        lambda: click(window.transport.timeline, rng.randrange(900)),
        lambda: [click(button) for button in window.notice.buttons[:1]],
        lambda: click(window.activity.cancel),
        lambda: session.use(None, (), None),
    ]
    checked = 0
    for step in range(int(os.environ.get("RANDOM_ACTIONS", "200"))):
        rng.choice(actions)()
        user.qtbot.wait(rng.choice([0, 0, 10]))
        if step % 8 == 0:
            user.wait()
            if session.current:
                assert np.array_equal(user.clip.joints, render(session.sentence, session.library).joints)
                checked += 1
            else:
                assert window.notice.label.text()
                assert not window.export_button.isEnabled()
    assert checked > 5
    assert not caplog.records
