"""What a user does with handles, the palette and the figure's skin."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from signstudio.app.window.stage.handles import Handle
from signstudio.core.body.skeleton import NOSE, RIGHT
from tests.window.user import LEFT, PLAIN

LIPS, CHIN = (0, -0.032, -0.012), (0, -0.064, -0.02)  # from the nose


def start(user, text):
    user.paste(text)
    user.right.view.setFocus()
    user.press("E")


def pose(user):
    return user.clip.joints[user.playhead.frame]


def pixel(view, point):
    x, y, _ = view.camera.project(np.asarray(point), view.width(), view.height())
    return QPoint(round(x), round(y))


def handle(view, part, side=RIGHT):
    return pixel(view, Handle(side, part).place(view.shown.joints))


def pull(user, view, part, right, down, side=RIGHT, release=True):
    """Returns where the pointer ends."""
    pressed = handle(view, part, side)
    user.qtbot.mousePress(view, LEFT, PLAIN, pressed)
    for share in (0.5, 1):
        user.qtbot.mouseMove(view, pointer := pressed + QPoint(right, down) * share)
    if release:
        user.qtbot.mouseRelease(view, LEFT, PLAIN, pointer)
        user.wait()
    return pointer


def give_shape(user, name):
    palette = user.window.correct.shapes
    (item,) = palette.findItems(name, Qt.MatchFlag.MatchExactly)
    palette.scrollToItem(item)
    user.click(palette.viewport(), pos=palette.visualItemRect(item).center())


def touch_face(user, place):
    user.click("Touch here")
    user.click(user.right.view, pos=pixel(user.right.view, pose(user)[NOSE] + place))


def listed(user):
    rows = user.window.correct.corrections.list
    return [rows.item(row).text() for row in range(rows.count())]


def dialog(user, action):
    user.menu(action)
    return QApplication.activeModalWidget()


def keep(user, gloss, key=Qt.Key.Key_Return):
    box = dialog(user, "keep").gloss
    user.qtbot.keyClicks(box, gloss)
    user.qtbot.keyClick(box, key)
    user.wait()
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
