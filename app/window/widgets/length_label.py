"""The total duration, which is always in view."""

from PySide6.QtWidgets import QLabel

from signstudio.app.window.state.session import Session
from signstudio.app.window.widgets.controls import explained


class LengthLabel(QLabel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        explained(self, "Duration", "How long the whole takes.")
        self.setContentsMargins(8, 5, 6, 5)
        session.rendered.connect(self._follow)

    def _follow(self) -> None:
        if not (rendering := self.session.rendering) or self.session.start_only:
            self.setText("…" if rendering else "")
            return
        clip = rendering.right.clip
        self.setText(f"{clip.seconds:.1f} s · {len(clip):,} frames at {clip.fps:g} fps")
