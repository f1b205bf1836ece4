"""The views, and finding violations in them."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from signstudio.app.window.panels.joints import HIGH, NAME, WORST
from signstudio.core import audit, load_limits
from signstudio.core.body.skeleton import LEFT, RIGHT
from signstudio.core.body.triplets import TRIPLET_NAMES, TRIPLETS
from signstudio.core.scene.camera import VIEWS
from tests.window.user import PLAIN

ELBOW = TRIPLET_NAMES.index("right_elbow")


def tighten(user):
    """So that there are violations to find, however good the starter is."""
    user.session.change_refinement(limits=load_limits("anatomical").with_range(ELBOW, 60, 120))
    user.wait()


def red(pixels):
    return ((pixels[..., 0] > 230) & (pixels[..., 1] < 70)).sum()


def orange(pixels):
    return (pixels[..., 0] > 150) & (pixels[..., 0] > pixels[..., 2] + 60) & (pixels[..., 1] > pixels[..., 2] + 20)


def place_of(view, joint):
    x, y, _ = view.camera.project(view.report.clip.joints[view.frame, joint], view.width(), view.height())
    return QPoint(round(x), round(y))


def test_violations_are_drawn_on_one_side_and_named_on_hover(user):
    tighten(user)
    view, report = user.left.view, user.left.view.report
    frame, triplet = np.unravel_index(report.violations.argmax(), report.violations.shape)
    user.playhead.stop_at(frame)
    off, on = user.pixels(view), user.pixels(user.right.view)
    assert red(off) > 20
    assert red(on) == 0
    assert (on.max(axis=-1) > 60).mean() > 0.08
    assert user.right.count.text() == "0 violations"

    point, nothing = QPointF(place_of(view, TRIPLETS[triplet].vertex)), Qt.MouseButton.NoButton
    QApplication.sendEvent(view, QMouseEvent(QMouseEvent.Type.MouseMove, point, point, nothing, nothing, PLAIN))
    assert f"{TRIPLETS[triplet].label}: {report.angles[frame, triplet]:.1f}°, allowed" in QToolTip.text()
    assert view.checks_at(QPointF(2, 2)) == []


def test_both_sides_share_one_camera_and_one_playhead(user):
    user.set("Method", "off")
    span, ruler, camera = user.clip.spans[1], user.window.transport.ruler, lambda: user.studio.viewpoint.camera
    user.click(ruler, pos=QPoint(round(ruler.x_of(span.start + 5.5)), 10))
    assert (user.playhead.playing, user.left.view.frame, user.right.view.frame) == (False, *[span.start + 5] * 2)

    before, view = user.pixels(user.right.view), user.left.view
    user.qtbot.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    user.qtbot.mouseMove(view, QPoint(250, 120))
    user.qtbot.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(250, 120))
    centre = QPointF(view.rect().center())
    wheel = centre, centre, QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, PLAIN
    QApplication.sendEvent(view, QWheelEvent(*wheel, Qt.ScrollPhase.NoScrollPhase, False))
    assert camera().yaw == 300
    assert camera().zoom > 1.3
    assert np.abs(user.pixels(user.right.view) - before).mean() > 3
    user.right.view.resize(view.size())
    assert np.abs(user.pixels(user.right.view) - user.pixels(view)).mean() < 0.5


def test_close_ups_follow_each_hand(user):
    view = user.right.view
    for frame in (0, 20, 55):
        user.playhead.stop_at(frame)
        pixels = user.pixels(view)
        shares = {
            side: orange(pixels[b.top() + 20 : b.bottom(), b.left() : b.right()]).mean()
            for b, side in ((inset.box, inset.hand) for inset in view.close_ups())
        }
        assert shares[RIGHT] > 0.03 > 0.001 > shares[LEFT]
    user.click("Close-ups")
    assert view.close_ups() == []


def test_every_view_shows_the_right_hand_where_a_picture_of_it_does(user, tmp_path):
    user.click("Close-ups")
    user.playhead.stop_at(20)
    view = user.right.view
    for name in (*VIEWS, "front", "mirror"):
        user.menu(name)
        if name not in ("left-hand", "face"):
            point = place_of(view, RIGHT.finger("middle"))
            assert orange(user.pixels(view))[point.y() - 6 : point.y() + 6, point.x() - 6 : point.x() + 6].any(), name
    assert place_of(view, RIGHT.shoulder).x() > view.width() / 2
    user.export(tmp_path / "mirrored.png")
    assert np.nonzero(orange(np.asarray(Image.open(tmp_path / "mirrored.png"), int)))[1].mean() > 250

    plain = user.pixels(view)
    user.click("Trails")
    assert (user.pixels(view) != plain).any(axis=-1).sum() > 200


def test_a_cell_a_row_or_a_joint_selects_its_triplet_everywhere(user):
    tighten(user)
    user.panel("Joints")
    transport, joints, report = user.window.transport, user.window.joints, user.left.view.report

    def selected():
        triplet = user.studio.viewpoint.triplet
        user.pixels(transport.angle)
        assert transport.angle.heading.startswith(TRIPLETS[triplet].label)
        assert joints.table.selectedItems()[NAME].text() == TRIPLETS[triplet].label
        return user.playhead.frame, triplet

    worst = np.unravel_index(report.violations.argmax(), report.violations.shape)
    assert joints.table.item(0, WORST).text() == f"{report.violations.max():.1f}°"
    user.click(joints.table.viewport(), pos=joints.table.visualItemRect(joints.table.item(0, NAME)).center())
    assert selected() == worst
    assert f"reaches {report.angles[worst]:.1f}° at frame {worst[0]}" in transport.angle.heading

    frame, triplet = np.argwhere(report.violations)[-1]
    x, y = round(transport.map.x_of(frame + 0.5)), int(transport.map.y_of(triplet + 0.5))
    r, g, _ = user.pixels(transport.map)[y, x]
    assert r > g + 60
    user.click(transport.map, pos=QPoint(x, y))
    assert selected() == (frame, triplet)

    user.studio.viewpoint.choose(None)
    user.playhead.seek(20)
    user.click(user.right.view, pos=place_of(user.right.view, RIGHT.elbow))
    assert selected() == (20, ELBOW)


def test_keys_visit_every_violation_in_order(user):
    tighten(user)
    broken = user.left.view.report.violations > 0
    onsets = [(f, t) for f, t in np.argwhere(broken).tolist() if f == 0 or not broken[f - 1, t]]
    user.playhead.stop_at(0)

    def after(key):
        user.press(key)
        return user.playhead.frame, user.studio.viewpoint.triplet

    assert [after("Ctrl+J") for _ in range(len(onsets) + 1)] == [*onsets, onsets[0]]
    assert after("Ctrl+Shift+J") == onsets[-1]
    assert user.left.view.report.violations[after("Ctrl+K")] == user.left.view.report.violations.max()


def test_bone_drift_is_plotted_to_scale(user):
    user.window.transport.tabs.setCurrentIndex(1)
    plot, drift = user.window.transport.drift, user.session.current.raw.report.drift
    assert drift.mean() == pytest.approx(audit(user.other).mean_bone_error)
    user.playhead.stop_at(0)
    pixels = user.pixels(plot)
    x, y = round(plot.x_of(drift.argmax() + 0.5)), round(plot.y_of(100 * drift.max()))
    assert pixels[y - 3 : y + 6, x - 4 : x + 5].min(axis=-1).max() > 120


def test_limits_are_edited_saved_and_opened(user, tmp_path):
    user.panel("Joints")
    joints = user.window.joints
    for text, fault in (("wide", "a number of degrees"), ("10", "must rise"), ("120,5", "")):
        joints.cells[ELBOW][HIGH].setText(text)
        user.qtbot.wait(1)
        user.wait()
        assert fault in joints.fault.text()
        assert joints.cells[ELBOW][HIGH].text() == ("175" if fault else "120.5")
    assert audit(user.clip).angles[:, ELBOW].max() < 120.51 < audit(user.other).angles[:, ELBOW].max()
    assert user.control("Limits").currentText() == "paper (edited)"
    edited = user.clip.joints

    user.menu("save limits", tmp_path / "stiff")
    assert load_limits(tmp_path / "stiff.toml").high[ELBOW] == 120.5
    user.set("Limits", "anatomical")
    user.drop(tmp_path / "stiff.toml")
    assert np.array_equal(user.clip.joints, edited)
