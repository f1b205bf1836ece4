import subprocess
import sys
import threading

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from signstudio.core import audit, load
from signstudio.core.body.triplets import TRIPLETS
from signstudio.core.generator.generator import Generator
from signstudio.core.progress import report


def red(pixels):
    return ((pixels[..., 0] > 230) & (pixels[..., 1] < 70)).sum()


def test_from_typing_to_export_and_back(user, generator, tmp_path):
    window = user.window
    assert window.playhead.playing
    assert len(user.clip.spans) == 3
    user.qtbot.waitUntil(lambda: window.playhead.frame > 2)

    user.type("  book   Teacher ")
    for name, value in {"Guidance ω": 3.0, "Steps": 6, "Seed": 2, "Angle gate": 0.5, "Length gate": 0.8}.items():
        user.set(name, value)
    expected = generator.generate("BOOK TEACHER", 3.0, 6, 2, gate_length=0.8, gate_angle=0.5)
    assert np.array_equal(user.clip.joints, expected.joints)
    assert np.array_equal(window.off.report.clip.joints, expected.raw)
    assert window.off.count.text() == f"{audit(expected.unrefined()).count} violations"
    user.export(tmp_path / "out")
    assert np.array_equal(load(tmp_path / "out.h5")[0].joints, expected.joints)

    user.type("HELLO")
    user.set("Angle gate", 1.0)
    user.open(tmp_path / "out.h5")
    assert np.array_equal(user.clip.joints, expected.joints)
    assert np.array_equal(window.off.report.clip.joints, expected.raw)
    assert (user.clip.spans, user.control("Angle gate").value()) == (expected.spans, 0.5)


def test_violations_are_drawn_on_one_side_and_named_on_hover(user):
    user.set("Limits", "anatomical")
    window, report = user.window, user.window.off.report
    frame, triplet = np.unravel_index(report.violations.argmax(), report.violations.shape)
    window.playhead.stop_at(frame)
    off, on = user.pixels(window.off), user.pixels(window.on)
    assert red(off) > 20
    assert red(on) == 0
    assert (on.max(axis=-1) > 60).mean() > 0.08
    assert window.on.count.text() == "0 violations"

    view = window.off.view
    x, y, _ = window.viewpoint.camera.project(
        report.clip.joints[frame, TRIPLETS[triplet].vertex], view.width(), view.height()
    )
    nothing = Qt.MouseButton.NoButton
    hover = QMouseEvent(
        QMouseEvent.Type.MouseMove, QPointF(x, y), QPointF(x, y), nothing, nothing, Qt.KeyboardModifier(0)
    )
    QApplication.sendEvent(view, hover)
    assert f"{TRIPLETS[triplet].label}: {report.angles[frame, triplet]:.1f}°, allowed" in QToolTip.text()
    assert view.describe_at(QPointF(2, 2)) == ""


def test_both_sides_share_one_camera_and_one_playhead(user):
    window, timeline = user.window, user.window.transport.timeline
    user.set("Method", "off")
    span = user.clip.spans[1]
    user.click(timeline, pos=QPoint(round(timeline.x_of(span.start + 5.5)), 10))
    assert (window.playhead.playing, window.off.view.frame, window.on.view.frame) == (
        False,
        span.start + 5,
        span.start + 5,
    )
    assert window.on.caption.text() == user.control("Sign").currentText() == span.label

    before, view = user.pixels(window.on), window.off.view
    user.qtbot.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    user.qtbot.mouseMove(view, QPoint(250, 120))
    user.qtbot.mouseRelease(view, Qt.MouseButton.LeftButton)
    centre = QPointF(view.rect().center())
    wheel = centre, centre, QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, Qt.KeyboardModifier(0)
    QApplication.sendEvent(view, QWheelEvent(*wheel, Qt.ScrollPhase.NoScrollPhase, False))
    assert window.viewpoint.camera.yaw == 300
    assert window.viewpoint.camera.zoom > 1.3
    assert np.abs(user.pixels(window.on) - before).mean() > 3
    assert np.abs(user.pixels(window.on) - user.pixels(window.off)).mean() < 0.5
    user.click(window.transport.button)
    assert window.playhead.playing


def test_an_unknown_gloss_is_marked_and_never_signed_as_something_else(user):
    window = user.window
    user.type("BOOK")
    window.gloss_box.setText("<b>x</b> HELLO techer")
    user.wait()
    assert user.clip.glosses == ("BOOK",)
    assert [word.text for word in user.session.unknown] == ["<b>x</b>", "techer"]
    assert window.notice.label.textFormat() == Qt.TextFormat.PlainText
    assert "Still showing: BOOK" in window.notice.label.text()
    assert not window.export_button.isEnabled()
    user.type("HELLO techer")
    user.click(window.notice.buttons[0])
    assert (window.gloss_box.text(), user.clip.glosses) == ("HELLO TEACHER", ("HELLO", "TEACHER"))
    assert window.export_button.isEnabled()


def test_the_word_being_typed_is_completed(user):
    box = user.window.gloss_box
    user.qtbot.keyClicks(box, "hello tea")
    user.qtbot.keyClick(box.completions.popup(), Qt.Key.Key_Return)
    user.wait()
    assert (box.text(), user.clip.glosses) == ("hello TEACHER ", ("HELLO", "TEACHER"))


def test_a_gate_change_reuses_the_raw_clip(user):
    raw = user.window.off.report.clip
    user.set("Length gate", 0.3)
    assert user.window.off.report.clip is raw


def test_slow_work_leaves_the_window_playing_and_is_replaced_by_newer_work(user, monkeypatch):
    sample, started, shown = Generator.sample, threading.Event(), []

    def endless_for_car(self, sentences, *settings):
        while sentences[0][0].gloss == "CAR":
            started.set()
            report("Signing", 0)
            threading.Event().wait(0.005)
        return sample(self, sentences, *settings)

    monkeypatch.setattr(Generator, "sample", endless_for_car)
    user.session.rendered.connect(lambda: shown.append(user.session.rendering.text))
    user.window.gloss_box.setText("CAR")
    frame = user.window.playhead.frame
    user.qtbot.waitUntil(lambda: started.is_set() and user.window.playhead.frame > frame + 2)
    user.window.gloss_box.setText("DOG")
    user.wait()
    assert shown == ["DOG"]


def test_the_screenshot_command_draws_the_figure_and_exits(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "signstudio.app", "--screenshot", tmp_path / "a.png"], check=True, timeout=120
    )
    r, _, b = np.moveaxis(np.asarray(Image.open(tmp_path / "a.png").convert("RGB"), int), -1, 0)
    assert ((r > b + 60) & (r < 230)).sum() > 5000  # the two right arms
