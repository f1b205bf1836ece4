"""The two panes, which share one camera and one playhead."""

from PySide6.QtWidgets import QWidget

from signstudio.app.window.stage.figure_view import FigureView
from signstudio.app.window.stage.pane import Pane
from signstudio.app.window.stage.renderer import Renderer
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.widgets.controls import row
from signstudio.app.window.widgets.theme import rgb, theme
from signstudio.core.body.skeleton import JOINTS
from signstudio.core.scene.findings import place_to_watch


class Stage(QWidget):
    def __init__(self, studio: Studio, renderer: Renderer) -> None:
        super().__init__()
        self.studio = studio
        self.left, self.right = self.panes = [Pane(FigureView(renderer, studio.viewpoint)) for _ in range(2)]
        self.setLayout(layout := row(self.left, self.right, spacing=6))
        for place in range(2):
            layout.setStretch(place, 1)
        studio.session.rendered.connect(self._show_rendering)
        studio.viewpoint.changed.connect(self._show_rendering)
        studio.playhead.moved.connect(self._show_frame)
        studio.readings.changed.connect(self._show_readings)

    def _show_rendering(self) -> None:
        overlaid = self.studio.viewpoint.options["ghost"]
        self.left.setHidden(overlaid)
        if rendering := self.studio.session.rendering:
            left, right = rendering.left, rendering.right
            self.left.show_version(left, left.title)
            self.right.show_version(right, right.title + f", under a ghost of {left.title}" * overlaid)
            self._show_frame()
        else:
            for pane in self.panes:
                pane.clear()

    def _show_frame(self) -> None:
        if not (rendering := self.studio.session.rendering):
            return
        frame, viewpoint = self.studio.playhead.frame, self.studio.viewpoint
        moments = []
        for pane, version in zip(self.panes, (rendering.left, rendering.right), strict=True):
            pane.view.show_frame(version.report, version.frame_at(frame), viewpoint.camera, viewpoint.avatar)
            if pane.view.figure:
                moments.append((pane.view.figure, version.report, pane.view.frame))
        followed = place_to_watch(moments, viewpoint.check) if viewpoint.options["follow"] else None
        self.left.view.followed = self.right.view.followed = followed  # one place, so that the two can be compared
        ghost = self.left.view.figure if viewpoint.options["ghost"] else None
        self.right.view.ghost = ghost and ghost.tinted(range(JOINTS), rgb(theme().ghost), 0.7)

    def _show_readings(self) -> None:
        waiting = "reads as: …" if self.studio.session.rendering else ""
        for pane, text in zip(self.panes, self.studio.readings.texts or (waiting, waiting), strict=True):
            pane.show_reading(text)
