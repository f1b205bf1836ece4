"""The total duration, which is always in view."""

from PySide6.QtWidgets import QLabel

from signstudio.app.window.state.session import Session
from signstudio.app.window.widgets.controls import explained, tip
from signstudio.core.projects.rendering import model_name


class LengthLabel(QLabel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        explained(self, "Duration", "How long the whole takes.")
        self.setContentsMargins(8, 5, 6, 5)
        session.rendered.connect(self._follow)

    def _follow(self) -> None:
        if not (rendering := self.session.rendering):
            self.clear()
            return
        clip, model = rendering.right.clip, model_name(rendering.project.sentence.model)
        self.setText(f"{clip.seconds:.1f} s · {len(clip):,} frames at {clip.fps:g} fps")
        self.setToolTip(tip(f"How long the whole takes. The generator in use is: {model}"))
