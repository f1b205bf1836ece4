"""The one camera that every view looks through."""

from PySide6.QtCore import QObject, Signal

from signstudio.core.scene.camera import Camera


class Viewpoint(QObject):
    moved = Signal()
    camera = Camera()

    def look(self, camera: Camera) -> None:
        self.camera = camera
        self.moved.emit()
