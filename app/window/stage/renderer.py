"""Hands the renderer's pictures to Qt.

An OpenGL widget would have the whole window composed through OpenGL at every frame. Without a GPU that takes more
than twice as long as drawing off the screen and showing the image in a plain widget.
"""

from functools import cached_property
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from signstudio.app.window.widgets.theme import rgb, theme
from signstudio.core.scene import drawing
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.figure import Figure
from signstudio.core.support.errors import InputError


class QtRenderer:
    """One serves every view of a window. OpenGL is slow to load, so that waits for the first figure."""

    @cached_property
    def available(self) -> bool:
        try:
            drawing.renderer()
        except InputError:
            return False
        return True

    @property
    def software(self) -> bool:
        return self.available and drawing.renderer().software

    def draw(self, figure: Figure, camera: Camera, size: QSize, **options: Any) -> QImage:
        width, height = max(size.width(), 1), max(size.height(), 1)
        pixels = drawing.renderer().draw(figure, camera, (width, height), rgb(theme().stage), **options)
        return QImage(pixels.data, width, height, QImage.Format.Format_RGBX8888)
