"""The two panes, which share one camera and one playhead."""

from PySide6.QtWidgets import QWidget

from signstudio.app.window.stage.figure_view import FigureView
from signstudio.app.window.stage.pane import Pane
from signstudio.app.window.stage.renderer import Renderer
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.widgets.controls import row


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
        if rendering := self.studio.session.rendering:
            frame, viewpoint, left = self.studio.playhead.frame, self.studio.viewpoint, rendering.left
            self.right.view.ghost = (left.clip, left.frame_at(frame)) if viewpoint.options["ghost"] else None
            for pane, version in zip(self.panes, (left, rendering.right), strict=True):
                pane.view.show_frame(version.report, version.frame_at(frame), viewpoint.camera)

    def _show_readings(self) -> None:
        for pane, text in zip(self.panes, self.studio.readings.texts or ("", ""), strict=True):
            pane.show_reading(text or "reads as: …" * bool(self.studio.session.rendering))
