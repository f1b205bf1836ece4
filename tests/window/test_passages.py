"""Many lines, and many signs at once."""

from PySide6.QtCore import QPoint, Qt

from tests.window.user import LEFT, PLAIN, SHIFT

CONTROL = Qt.KeyboardModifier.ControlModifier


def click_sign(user, place, held=PLAIN):
    lane, (start, end) = user.window.transport.signs, user.session.current.extents[place]
    user.qtbot.mouseClick(lane, LEFT, held, QPoint(round(lane.x_of((start + end) / 2)), 10))


def test_the_box_grows_with_its_lines_and_enter_still_plays(user):
    box = user.window.text_box
    one_line = box.height()
    user.type("BOOK")
    user.press("Shift+Return", "D", "O", "G")
    user.playhead.stop_at(9)
    user.press("Return")
    assert (user.text, user.clip.glosses, user.playhead.playing) == ("BOOK\ndog", ("BOOK", "DOG"), True)
    assert box.height() > 1.4 * one_line
    user.paste("BOOK\n" * 6 + "?" * 5000)
    assert box.height() < 6 * one_line
    user.paste("BOOK")
    assert box.height() == one_line


def test_several_signs_are_changed_moved_and_removed_together(user):
    user.paste("BOOK DOG CAR COW")
    click_sign(user, 0)
    click_sign(user, 2, CONTROL)
    user.set("Speed", 2.0)
    user.click("Re-roll this sign")
    assert [(item.speed, item.seed) for item in user.session.sentence.items] == [(2, 1), (1, 0), (2, 1), (1, 0)]
    user.menu("later")
    assert (user.text, user.session.selection) == ("DOG COW BOOK CAR", [2, 3])
    click_sign(user, 2)
    click_sign(user, 0, SHIFT)
    user.press("Del")
    assert (user.text, user.session.item.speed) == ("CAR", 2)
    user.press("Ctrl+Z", "Ctrl+A")
    assert (user.text, user.session.selection) == ("DOG COW BOOK CAR", [0, 1, 2, 3])


def test_notices_do_not_hide_each_other_or_the_duration(user, tmp_path):
    seconds = f"{user.clip.seconds:.1f} s"
    for name in ("one.npy", "two.npy"):
        (tmp_path / name).write_text("junk")
        user.drop(tmp_path / name)
    user.paste("techer")
    user.qtbot.wait(1)
    assert [name in user.notices.text for name in ("one.npy", "two.npy", "techer")] == [True] * 3
    assert all(line.visibleRegion().boundingRect() == line.rect() for line in user.notices.lines)
    assert user.window.length.text().startswith(seconds)
    user.click(user.notices.lines[1].buttons[0])
    assert [name in user.notices.text for name in ("one.npy", "two.npy", "techer")] == [True, False, True]
