import subprocess
import sys
import threading

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSlider, QTreeWidget, QWidget

from signstudio.core.scene import drawing
from signstudio.core.scene.drawing import NO_OPENGL
from signstudio.core.scene.opengl import renderer


def test_plain_keys_play_unless_the_focused_control_needs_them(user):
    playhead = user.playhead
    user.press("End", "Space")
    assert (user.text[-1], playhead.playing) == (" ", True)
    user.press("Esc", "Space")
    assert not playhead.playing
    user.press("End", "Left", "Left")
    assert playhead.frame == len(user.clip) - 3
    user.press("Home", "Right")
    assert playhead.frame == 1

    gate = next(s for s in user.window.findChildren(QSlider) if s.accessibleName() == "Angle gate")
    gate.setFocus()
    user.press("Left")
    assert (user.session.sentence.refinement.gate_angle, playhead.frame) == (0.95, 1)
    user.control("Mirror all").setFocus()
    user.press("Space")
    assert (user.session.sentence.mirror, playhead.playing) == (True, False)


def test_every_shortcut_with_ctrl_works_from_the_text_box(user):
    user.paste("BOOK DOG")
    fired, expected = [], []
    for name, action in user.window.menus.items():
        if action.shortcutContext() != Qt.ShortcutContext.WidgetShortcut and not action.shortcut().isEmpty():
            action.triggered.disconnect()
            action.triggered.connect(lambda _=False, name=name: fired.append(name))
            action.setEnabled(True)
            user.press(action.shortcut().toString())
            expected.append(name)
    assert fired == expected
    assert {"export", "worst violation", "undo"} <= set(fired)
    assert user.text == "BOOK DOG"


def test_every_control_is_named_explained_and_reached_by_tab(user):
    window, reached = user.window, set()
    for tab, panel in enumerate(window.docks):
        user.panel(panel)
        window.transport.tabs.setCurrentIndex(tab % 3)
        user.qtbot.wait(1)
        for _ in range(70):
            window.focusNextChild()
            reached.add(QApplication.focusWidget())
        for control in window.findChildren(QWidget):
            takes_keys = control.focusPolicy() & Qt.FocusPolicy.TabFocus and not control.focusProxy()
            if takes_keys and control.isVisible() and control.isEnabled():
                assert control.accessibleName(), control
                assert control.toolTip(), control.accessibleName()
                assert control in reached, control.accessibleName()
    assert len(reached) > 50


def test_the_window_fits_a_small_laptop_whatever_is_typed(user):
    user.paste("WIDE" * 200)
    user.qtbot.wait(1)
    least = user.window.minimumSizeHint()
    assert least.width() <= 1366
    assert least.height() <= 730


def test_the_list_of_keys_has_each_once(user):
    user.press("F1")
    tree = user.window.findChild(QTreeWidget)
    keys = [
        item.text(1)
        for item in tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
        if item.text(1)
    ]
    assert {"Space", "Left", "Right", "Home", "End", "Ctrl+Z", "Ctrl+J"} <= set(keys)
    shortcuts = [key for key in keys if " " not in key]
    assert len(shortcuts) == len(set(shortcuts))


def test_without_opengl_the_window_says_so_and_still_exports(user, monkeypatch, tmp_path):
    user.quit()
    monkeypatch.setattr(drawing, "_thread", threading.local())
    monkeypatch.setattr(renderer, "offscreen_context", lambda: 1 / 0)
    user.launch()
    assert (user.window.renderer.available, user.right.view.message) == (False, NO_OPENGL)
    assert 0 < (user.pixels(user.right.view).max(axis=-1) > 100).mean() < 0.02  # words, and no figure
    user.export(tmp_path / "a.png")
    assert NO_OPENGL in user.notices.text
    user.export(tmp_path / "a.glb")
    assert (tmp_path / "a.glb").exists()


def test_the_screenshot_command_draws_the_figure_at_the_screens_scale(tmp_path, monkeypatch):
    monkeypatch.setenv("QT_SCALE_FACTOR", "1.5")
    subprocess.run(
        [sys.executable, "-m", "signstudio.app", "--screenshot", tmp_path / "a.png"], check=True, timeout=120
    )
    picture = Image.open(tmp_path / "a.png").convert("RGB")
    r, _, b = np.moveaxis(np.asarray(picture, int), -1, 0)
    assert ((r > b + 60) & (r < 230)).sum() > 5000  # the two right arms
    assert picture.width > 1500
