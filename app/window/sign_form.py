"""Controls for the selected sign, and for how its file is read."""

from dataclasses import replace
from functools import partial
from typing import Any

from signstudio.app.window.form import Form
from signstudio.app.window.session import Session
from signstudio.app.window.style import plain_label
from signstudio.core.clip import MAX_FPS, MAX_FRAMES, Clip
from signstudio.core.editing import sign_frames
from signstudio.core.formats.hints import CHOICES
from signstudio.core.sentences.pieces import LONGEST_GAP
from signstudio.core.sentences.sentence import Item

_NO_ITEM = Item(kind="pause", label="")
_HINTS = {
    "layout": "How the numbers of a bare array are arranged.",
    "sides": "Whether what the file calls left is the signer's left. Changing it mirrors the clip.",
    "hands": "The shape of a hand in frames where the tracker lost it. Such hands are drawn grey.",
}


class SignForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__("Selected sign", session)
        change = session.change_item
        self.choice(
            "Sign", "The sign that these controls change.", self._signs, lambda: session.selected, session.select
        )
        self.choice(
            "Clip", "Which of the file's clips to use.", self._clips, lambda: self.item.index, self._choose_clip
        )
        self.slider("Speed", "How fast this sign is made.", 0.25, 3, lambda: self.item.speed, lambda v: change(speed=v))
        why = "Frames in the transition that leads to this sign."
        self.number("Gap before", why, 0, LONGEST_GAP, lambda: self.item.gap, lambda v: change(gap=v), "auto")
        self.number(
            "Take", "Another performance of this sign.", 0, 9999, lambda: self.item.seed, lambda v: change(seed=v)
        )
        why = "Leave out the rest at both ends. Turn it off to choose the frames yourself."
        self.switch("Trim automatically", why, lambda: not isinstance(self.item.trim, tuple), self._trim_automatically)
        for end, (name, why) in enumerate(
            (("From", "The first frame kept."), ("To", "The frame after the last kept."))
        ):
            self.number(name, why, end, MAX_FRAMES, partial(self._kept, end), partial(self._keep, end))
        why = "Make this sign with the other hand. This also reverses its direction."
        self.switch("Mirror", why, lambda: self.item.mirror, lambda v: change(mirror=v))

        why = "The file's true frames per second."
        self.number("Frame rate", why, 1.0, MAX_FPS, lambda: self.item.hints.fps, partial(self._hint, "fps"), "auto")
        why = "The filmed picture's width over its height, for files that store fractions of it."
        self.number("Aspect", why, 0.1, 10, lambda: self.item.hints.aspect, partial(self._hint, "aspect"), "auto")
        for name, why in _HINTS.items():
            options = [(choice or "auto", choice) for choice in (None, *CHOICES[name])].copy
            self.choice(name.title(), why, options, partial(self._hinted, name), partial(self._hint, name))
        self.assumptions = plain_label(name="faint", wrap=True)
        self.rows.addRow(self.assumptions)

    @property
    def item(self) -> Item:
        return self.session.item or _NO_ITEM

    def follow(self) -> None:
        super().follow()
        item, clip = self.item, self._recording()
        self.show_rows(item.kind != "pause", "Speed", "Gap before", "Mirror")
        self.show_rows(item.kind == "gloss", "Take")
        self.show_rows(len(self._clips()) > 1, "Clip")
        self.show_rows(clip is not None, "Trim automatically")
        self.show_rows(isinstance(item.trim, tuple), "From", "To")
        self.show_rows(item.kind == "clip", "Frame rate", "Aspect", *map(str.title, _HINTS))
        self.assumptions.setText("\n".join(f"• {note}" for note in clip.source.assumptions[:20]) if clip else "")

    def _recording(self) -> Clip | None:
        """The selected sign as it was read, once the worker has read it."""
        rendering = self.session.rendering
        recordings = rendering.performance.recordings if rendering else {}
        return recordings.get((self.item.file, self.item.label))

    def _signs(self) -> list[tuple[str, int]]:
        return [(item.label, place) for place, item in enumerate(self.session.sentence.items) if item.kind != "pause"]

    def _clips(self) -> list[tuple[str, int]]:
        clips = self.session.library.clips_if_read(self.item.file, self.item.hints)
        return [(f"{index + 1}. {clip.name}", index) for index, clip in enumerate(clips)]

    def _choose_clip(self, index: int) -> None:
        session, item = self.session, self.item
        label = f"{item.label.rpartition('#')[0] or item.label}#{index + 1}"
        word = [word for word in session.words if word.item][session.selected]
        session.sentence = session.sentence.with_item(session.selected, label=label, index=index, trim=None)
        session.replace_word(word, f"[{label}]")

    def _trim_automatically(self, automatic: bool) -> None:
        clip = self._recording()
        self.session.change_item(trim=None if automatic or clip is None else sign_frames(clip))

    def _kept(self, end: int) -> int | None:
        return self.item.trim[end] if isinstance(self.item.trim, tuple) else None

    def _keep(self, end: int, frame: int) -> None:
        if isinstance(self.item.trim, tuple) and (clip := self._recording()):
            start, stop = self.item.trim
            self.session.change_item(
                trim=(start, min(max(frame, start + 1), len(clip))) if end else (min(frame, stop - 1), stop)
            )

    def _hinted(self, name: str) -> Any:
        return getattr(self.item.hints, name)

    def _hint(self, name: str, value: Any) -> None:
        self.session.change_item(hints=replace(self.item.hints, **{name: value}))
