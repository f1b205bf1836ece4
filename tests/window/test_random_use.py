"""RANDOM_ACTIONS=10000 makes this the full stress test, and RANDOM_SEED picks another stream."""

import os
import random
import threading

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QMessageBox,
    QTabBar,
)

from signstudio.core import load, save
from signstudio.core.projects.rendering import render_project
from tests.bodies import as_mediapipe, sign
from tests.test_stored import STORED
from tests.window.user import LEFT, PLAIN, SHIFT

ACTIONS, SEED = int(os.environ.get("RANDOM_ACTIONS", "300")), int(os.environ.get("RANDOM_SEED", "0"))
WORDS = ["HELLO", "book", "DOG", "I", ",", ".", "zzz", "[many#2]", "[many#9]", "[gone]", "ab", "[", "你好", "😀"]
LEFT_OUT = ("about", "shortcuts", "quit", "export", "light", "dark", "system")  # from the menus, as they are chosen


class Monkey:
    """Each public method is one random action. None waits for the window, so most land in the middle of its work."""

    def __init__(self, user, folder, rng):
        self.user, self.folder, self.rng = user, folder, rng
        (folder / "letters").mkdir()
        for name in ("a.pose", "letters/A.pose", "letters/B.bvh"):
            save(folder / name, sign(len(name)))
        save(folder / "many.h5", [sign(1, frames=1), sign(2, frames=90, fps=60)])
        np.save(folder / "b.npy", as_mediapipe(sign(3).joints))
        for name in ("bad.glb", "bad.safetensors", "bad.signstudio", "bad.toml"):
            (folder / name).write_text("junk")
        self.files = [*sorted(folder.iterdir()), folder / "saved.signstudio"]
        user.monkeypatch.setattr(QMessageBox, "exec", lambda box: self._answer(box))
        self._closing = False

    def turn_a_control(self):
        kinds = (QAbstractSpinBox, QAbstractSlider, QCheckBox, QComboBox, QTabBar)
        control = self.rng.choice([c for kind in kinds for c in self.user.window.findChildren(kind) if c.isVisible()])
        if isinstance(control, QCheckBox):
            control.toggle()
        elif isinstance(control, QComboBox | QTabBar):
            control.setCurrentIndex(self.rng.randrange(control.count() or 1))
        elif isinstance(control, QAbstractSlider):
            for _ in range(3):
                control.setValue(self.rng.randint(control.minimum(), control.maximum()))
        else:
            control.setValue(control.minimum() + self.rng.choice([0, 1, 2, 7]))

    def paste(self):
        self.user.window.text_box.setPlainText(
            " ".join(self.rng.choices(WORDS[:5] * 8 + WORDS, k=self.rng.randrange(5)))
        )

    def type(self):
        self.user.qtbot.keyClick(box := self.user.window.text_box, self.rng.choice([Qt.Key.Key_Backspace, " ", "i"]))
        box.completions.popup().hide()

    def drop(self):
        self.user.will_choose(self.folder / "saved.signstudio")
        self.user.window.files.open(self.rng.sample(self.files, 2), append=len(self.user.text) < 30)

    def undo_or_redo(self):
        for _ in range(self.rng.randint(1, 3)):
            self.user.window.menus[self.rng.choice(["undo", "undo", "redo"])].trigger()

    def use_a_menu(self):
        name = self.rng.choice([name for name in self.user.window.menus if name not in LEFT_OUT])
        saving = name.startswith("save") or name == "new"
        self.user.will_choose(
            self.folder / "saved.signstudio" if saving or name == "open" else self.rng.choice(self.files[:-1])
        )
        self.user.window.menus[name].trigger()

    def drag(self):
        window, rng = self.user.window, self.rng
        transport, held = window.transport, rng.choice([PLAIN, SHIFT])
        lists = window.library.list.viewport(), window.joints.table.viewport()
        target = rng.choice([transport.signs] * 3 + [transport.ruler, transport.map, window.stage.right.view, *lists])
        first, last = (QPoint(rng.randrange(target.width()), rng.randrange(target.height())) for _ in range(2))
        self.user.qtbot.mousePress(target, LEFT, held, first)
        self.user.qtbot.mouseMove(target, last)
        self.user.qtbot.mouseRelease(target, LEFT, held, rng.choice([first, last]))

    def press_a_button(self):
        window = self.user.window
        cancels, card = (
            [activity.cancel for activity in window.activities],
            self.rng.choice(window.transport.takes.cards),
        )
        library = window.library.add, window.library.replace, window.library.compare
        self.rng.choice([*window.notices.buttons * 4, *cancels, *library, card.use, card.compare]).click()

    def switch_models_while_signing(self):
        self.user.window.text_box.setPlainText("DOG " * self.rng.randint(1, 3))
        if self.rng.random() < 0.4:
            self.user.window.files.open([STORED / f"{self.rng.choice(['generator', 'arms'])}-1.safetensors"])
        else:
            self.user.window.menus["starters"].trigger()

    def export(self):
        self.user.studio.documents.export(self.folder / f"out.{self.rng.choice(['h5', 'glb', 'eaf'])}", overwrite=True)

    def close_while_exporting(self):
        self.user.window.menus["starters"].trigger()
        self.user.paste("HELLO BOOK")
        self.user.studio.documents.export(self.folder / "long.gif", overwrite=True)
        self.user.qtbot.wait(self.rng.randrange(100))
        self._closing = True
        self.user.quit()
        self._closing = False
        assert not [thread for thread in threading.enumerate() if thread.name.startswith("signstudio")]
        assert not list(self.folder.glob(".*"))
        self.user.launch()

    def _answer(self, box):
        wanted = [b for b in box.buttons() if box.buttonRole(b) == QMessageBox.ButtonRole.DestructiveRole]
        self.rng.choice(wanted if self._closing else box.buttons()).click()


def test_random_use_never_fails_or_leaves_a_stale_result(user, tmp_path):
    rng, checked = random.Random(SEED), 0
    monkey = Monkey(user, tmp_path, rng)
    weights = {"turn_a_control": 25, "paste": 12, "type": 4, "drop": 8, "undo_or_redo": 10, "use_a_menu": 15}
    weights |= {"drag": 12, "press_a_button": 7, "switch_models_while_signing": 4, "export": 3}
    for step in range(1, ACTIONS + 1):
        name = "close_while_exporting" if step % 200 == 0 else rng.choices(list(weights), list(weights.values()))[0]
        getattr(monkey, name)()
        user.qtbot.wait(10) if rng.random() < 0.3 else QApplication.processEvents()
        if step % 8 == 0:
            user.wait()
            session = user.session
            assert user.text == session.text
            if session.current:
                fresh = render_project(session.project, session.library)
                assert np.array_equal(user.clip.joints, fresh.right.clip.joints)
                assert np.array_equal(user.other.joints, fresh.left.clip.joints)
                checked += 1
            else:
                assert (
                    session.problem or session.unknown or all(item.kind == "pause" for item in session.sentence.items)
                )
                assert not user.window.export_button.isEnabled()
    monkey._closing = True
    assert checked > ACTIONS / 40
    assert all(load(path) for path in tmp_path.glob("out.[hg]*"))
