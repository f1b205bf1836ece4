"""What the recogniser makes of the clip on each side."""

from signstudio.app.window.state.follower import Follower
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import cut
from signstudio.core.projects.rendering import Rendering

LONGEST_READ = 60  # seconds


class Readings(Follower):
    texts: tuple[str, ...] = ()

    def _clear(self) -> None:
        self.texts = ()

    def _complete(self) -> bool:
        return bool(self.texts)

    def _begin(self, rendering: Rendering) -> None:
        library, model = self.session.library, rendering.project.recogniser

        def read(clip: Clip) -> str:
            recogniser, frames = library.recogniser(model), round(LONGEST_READ * clip.fps)
            glosses, known = recogniser.read(cut(clip, 0, frames)).glosses, recogniser.vocabulary
            text = f"reads as: {' '.join(glosses) or 'no sign'}{' …' * (len(clip) > frames)}"
            if clip.glosses and all(gloss in known for gloss in clip.glosses):
                return text
            return f"{text} (a guess among {len(known)} {'glosses' if model else 'ISL words'})"

        self.worker.submit(
            lambda: (read(rendering.left.clip), read(rendering.right.clip)),
            self._show,
            lambda message: self._show((f"not read: {message}",) * 2),
        )

    def _show(self, texts: tuple[str, ...]) -> None:
        self.texts = texts
        self.changed.emit()
