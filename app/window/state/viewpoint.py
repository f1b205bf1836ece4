"""What every view shares: the camera, what is drawn besides the figure, and the joint being looked at."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from signstudio.core.scene.camera import Camera

OPTIONS = {"close_ups": True, "trails": False, "ghost": False}


class Viewpoint(QObject):
    changed = Signal()
    triplet_chosen = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.camera, self.options = Camera(), dict(OPTIONS)
        self.triplet: int | None = None

    def look(self, camera: Camera) -> None:
        """The mirror stays as it is."""
        self.camera = replace(camera, mirrored=self.camera.mirrored)
        self.changed.emit()

    def flip(self) -> None:
        self.camera = replace(self.camera, mirrored=not self.camera.mirrored)
        self.changed.emit()

    def switch(self, option: str, on: bool) -> None:
        self.options[option] = on
        self.changed.emit()

    def choose(self, triplet: int | None) -> None:
        if triplet != self.triplet:
            self.triplet = triplet
            self.triplet_chosen.emit()
            self.changed.emit()
