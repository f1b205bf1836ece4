"""RANDOM_ACTIONS=10000 makes this the full stress test, and RANDOM_SEED picks another stream."""

import os
import random
import shutil
import threading

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QInputDialog,
    QMenu,
    QMessageBox,
    QTabBar,
)

from signstudio.app.window.state.dragging import PARTS
from signstudio.app.window.state.fingers import touch_spot
from signstudio.core import load, save
from signstudio.core.body.skeleton import SIDES
from signstudio.core.formats.avatars.choices import load_avatar
from signstudio.core.languages.handshapes import handshapes
from signstudio.core.projects.file import load_project
from signstudio.core.projects.rendering import render_project
from signstudio.core.sentences.corrections.kinds import SPOTS, Copy, Handshape, Hold, Move, Repeat, Touch
from signstudio.core.sentences.face_ranges import EXPRESSIONS
from signstudio.core.sentences.library import Library
from tests.bodies import as_mediapipe, sign
from tests.test_stored import STORED
from tests.window.user import LEFT, PLAIN, SHIFT

ACTIONS, SEED = int(os.environ.get("RANDOM_ACTIONS", "60")), int(os.environ.get("RANDOM_SEED", "0"))
WORDS = {  # those that each language can sign
    "ins": ["HELLO", "books", "the DOG", "I", "good morning"],
    "fsl": ["bonjour", "le chat", "je ne sais pas", "qui", "maman"],
    "ase": ["apples", "blue", "Anna", "25", "the BOOK"],
}
MARKS = [",", ".", "?", "\n"]
ODD_WORDS = ["zzz", "[many#2]", "[many#9]", "[gone]", "ab", "[", "你好", "😀", "@1-3", "@2-1", "{a=}", "#"]
LEFT_OUT = ("about", "language", "shortcuts", "quit", "export", "light", "dark", "system")  # from the menus
LEFT_OUT += ("keep", "my signs", "record")  # these leave a dialog open
WEIGHTS = {"turn_a_control": 20, "paste": 14, "type": 3, "drop": 7, "undo_or_redo": 8, "use_a_menu": 14, "drag": 12}
WEIGHTS |= {
    "press_a_button": 7,
    "switch_models_while_signing": 2,
    "export": 2,
    "choose_a_language": 3,
    "pick_a_word": 3,
}
WEIGHTS |= {"write_a_face": 4, "write_a_passage": 2, "spoil_a_source": 3, "save_and_reopen": 5, "hurry": 12}
WEIGHTS |= {"correct_a_sign": 3, "use_the_correct_panel": 6, "use_my_signs": 4, "choose_a_signer": 2}


def quick_avatar(choice):
    """The human takes a minute to build."""
    return load_avatar("skeleton" if choice.startswith("human") else choice)


class Monkey:
    """Each public method is one random action. Few wait for the window, so in a hurry they land amid its work."""

    def __init__(self, user, folder, rng):
        self.user, self.folder, self.rng = user, folder, rng
        (folder / "letters").mkdir()
        for name in ("a.pose", "letters/A.pose", "letters/B.bvh", "figure.glb"):
            save(folder / name, sign(len(name)))
        save(folder / "many.h5", [sign(1, frames=1), sign(2, frames=90, fps=60)])
        np.save(folder / "b.npy", as_mediapipe(sign(3).joints))
        for name in ("bad.glb", "bad.safetensors", "bad.signstudio", "bad.toml"):
            (folder / name).write_text("junk")
        (folder / "cues.srt").write_text("1\n00:00:00,500 --> 00:00:02,000\nI\n\n2\n00:00:02,100 --> 00:00:02,300\nI\n")
        shutil.copy(STORED / "generator-1.safetensors", folder / "mine.safetensors")
        self.files = [*sorted(folder.iterdir()), folder / "saved.signstudio"]
        names = ("a.pose", "many.h5", "letters/A.pose", "mine.safetensors")
        self.sources = {folder / name: (folder / name).read_bytes() for name in names}
        self.reopened = 0
        user.monkeypatch.setattr(QInputDialog, "getItem", lambda *asked, **_: (rng.choice(asked[3]), True))
        user.monkeypatch.setattr(QMessageBox, "exec", lambda box: self._answer(box))
        user.monkeypatch.setattr("signstudio.app.window.state.cast.load_avatar", quick_avatar)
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

    def act(self):
        name = self.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
        print(name, repr(self.user.text[:70]))  # shown if the test fails
        getattr(self, name)()
        self._answer_any_menu()

    def hurry(self):
        for _ in range(3):
            self.act()
            self.user.qtbot.wait(self.rng.choice([1, 1, 10]))

    def paste(self):
        words = [self._words(1) for _ in range(self.rng.randrange(5))]
        words += self.rng.sample(ODD_WORDS, self.rng.random() < 0.2) + self.rng.sample(MARKS, self.rng.randrange(2))
        self.user.window.text_box.setPlainText(" ".join(self.rng.sample(words, len(words))))

    def write_a_passage(self):
        timed = self.rng.random() < 0.5
        lines = [
            f"@{2 * line}-{2 * line + 1.5} " * timed + self._words(3) + self.rng.choice(MARKS) for line in range(4)
        ]
        self.user.window.text_box.setPlainText("\n".join(lines))

    def choose_a_language(self):
        box = self.user.window.language
        box.activated.emit(self.rng.randrange(box.count()))
        self.user.wait()
        if self.rng.random() < 0.8:
            self.paste()

    def pick_a_word(self):
        if (strip := self.user.window.words).count():
            strip.itemClicked.emit(strip.item(self.rng.randrange(strip.count())))

    def write_a_face(self):
        start = self.rng.randrange(self.user.playhead.frames)
        self.user.studio.faces.add(self.rng.choice(EXPRESSIONS), start, start + self.rng.randrange(60))

    def correct_a_sign(self):
        session, rng = self.user.session, self.rng
        start, hand = rng.choice([0.0, 0.3]), rng.choice(["right", "left"])
        corrections = [
            Move(joint=rng.choice(["wrist", "elbow", "index"]), by=(0.03, rng.uniform(-0.1, 0.1), 0), hand=hand),
            Handshape(name=rng.choice("ABV"), hand=hand, start=start),
            Touch(finger="index", spot=rng.choice(SPOTS), hand=hand, start=start),
            rng.choice([Hold(), Repeat(), Copy(hand=hand)]),
        ]
        if session.selection:
            session.edit(
                "correcting", sentence=session.sentence.with_corrections(session.selection[0], rng.choice(corrections))
            )

    def use_the_correct_panel(self):
        window, studio, rng = self.user.window, self.user.studio, self.rng
        window.menus["correct"].trigger()
        studio.corrector.take(rng.choice(SIDES), rng.choice(PARTS))
        if (way := rng.randrange(3)) == 0:
            studio.dragging.nudge(np.array([rng.uniform(-0.2, 0.2) for _ in range(3)]))
        elif way == 1:
            window.correct.shapes.chosen.emit(rng.choice(list(handshapes())))
        else:
            touch_spot(studio.corrector, rng.choice(SPOTS))

    def use_my_signs(self):
        own, rng = self.user.studio.own_signs, self.rng
        if not self.user.session.language:
            return
        if (glosses := own.mine.glosses()) and rng.random() < 0.4:
            own.remove(rng.choice(glosses)) if rng.random() < 0.5 else own.rename(rng.choice(glosses), "OTHER")
        elif self.user.window.menus["keep"].isEnabled():
            own.keep(rng.choice(["MINE", "HELLO"]), variant=rng.random() < 0.3)

    def choose_a_signer(self):
        self.user.studio.cast.choose(self.rng.choice(["mannequin", "skeleton", str(self.folder / "figure.glb")]))

    def spoil_a_source(self):
        """One that is in use, by preference. It vanishes, is replaced by another, or comes back."""
        sentence = self.user.session.sentence
        names = [sentence.model or "", *(item.file for item in sentence.items)]
        used = [path for path in self.sources if any(name and str(path).startswith(name) for name in names)]
        path, fate = self.rng.choice(used or list(self.sources)), self.rng.choice(["gone", "changed", "back"])
        path.unlink(missing_ok=True)
        if fate == "back":
            path.write_bytes(self.sources[path])
        elif fate == "changed" and path.suffix == ".safetensors":
            shutil.copy(STORED / "arms-1.safetensors", path)
        elif fate == "changed":
            save(path, sign(self.rng.randrange(99)))
        self.save_and_reopen()

    def save_and_reopen(self):
        user, path = self.user, self.folder / "saved.signstudio"
        user.wait()
        user.studio.documents.save(path, regardless=True)
        user.wait()
        project, library, _ = load_project(
            path, Library(user.session.library.models.only_starters()), user.home / "models"
        )
        assert (project.text, project.sentence.items) == (user.text, user.session.sentence.items)
        if user.session.current:
            assert same(render_project(project, library).right.clip, user.clip)
            self.reopened += 1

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
        transport, held = window.transport, rng.choice([PLAIN, PLAIN, SHIFT, Qt.KeyboardModifier.ControlModifier])
        lists = window.library.list.viewport(), window.joints.table.viewport()
        target = rng.choice(
            [transport.signs] * 3 + [transport.ruler, transport.faces, transport.map, window.stage.right.view, *lists]
        )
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
        self.user.paste(self._words(3))
        self.user.studio.documents.export(self.folder / "long.gif", overwrite=True)
        self.user.qtbot.wait(self.rng.randrange(100))
        self._closing = True
        self.user.quit()
        self._closing = False
        assert not [thread for thread in threading.enumerate() if thread.name.startswith("signstudio")]
        assert not list(self.folder.glob(".*"))
        self.user.launch(language=None)

    def _words(self, count):
        session = self.user.session
        words = WORDS.get(session.language, WORDS["ins"]) if not session.sentence.model else session.known
        return " ".join(self.rng.choices(words, k=count))

    def _answer_any_menu(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            action = self.rng.choice(
                [action for each in (menu, *menu.findChildren(QMenu)) for action in each.actions()]
            )
            menu.close()
            action.trigger()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _answer(self, box):
        wanted = [b for b in box.buttons() if box.buttonRole(b) == QMessageBox.ButtonRole.DestructiveRole]
        self.rng.choice(wanted if self._closing else box.buttons()).click()


def same(clip, other):
    return np.array_equal(clip.motion(), other.motion()) and (clip.spans, clip.text) == (other.spans, other.text)


def test_random_use_never_fails_loses_work_or_leaves_a_stale_result(user, tmp_path):
    monkey, checked = Monkey(user, tmp_path, random.Random(SEED)), 0
    for step in range(1, ACTIONS + 1):
        monkey.close_while_exporting() if step % 200 == 50 else monkey.act()
        user.wait()
        session = user.session
        assert user.text == session.text
        if session.current:
            uncached = Library(session.library.models, session.library.recordings)
            fresh = render_project(session.project, uncached)
            assert same(user.clip, fresh.right.clip)
            assert same(user.other, fresh.right.clip if user.left.view.from_aside else fresh.left.clip)
            checked += 1
        else:
            assert session.problem or session.unknown or not session.sentence.signs
            assert not user.window.export_button.isEnabled()
    monkey._closing = True
    print(f"{checked} renders and {monkey.reopened} reopened projects were checked")
    assert checked > ACTIONS / 5
    assert all(load(path) for path in tmp_path.glob("out.[hg]*"))
