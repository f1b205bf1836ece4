"""Edits to a sentence's signs. The text and the items are changed together, in one step of undo."""

from collections.abc import Sequence

from signstudio.app.window.state.session import Session
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import sign_frames
from signstudio.core.sentences.joining.pieces import FASTEST, SLOWEST
from signstudio.core.sentences.parser import Word
from signstudio.core.sentences.sentence import Item


class Editor:
    def __init__(self, session: Session) -> None:
        self.session = session

    def replace_word(self, word: Word, text: str) -> None:
        whole = self.session.text
        self.session.edit("correction", text=whole[: word.start] + text + whole[word.end :])

    def add(self, item: Item, replacing: bool = False) -> None:
        """Put a sign on the end, or in place of the selected one."""
        session = self.session
        if replacing and session.item and not session.unknown:
            items = list(session.sentence.items)
            items[session.selected] = item.changed(hints=session.item.hints) if item.file == session.item.file else item
            self._rewrite("replacing a sign", items, session.selected)
        else:
            session.edit("adding a sign", text=f"{session.text.strip()} {session.parser.text_for(item)}".lstrip())
            session.select(max(len(session.sentence.items) - 1, 0))

    def move(self, to: int) -> None:
        """Put the selected signs together, just past the sign at `to`."""
        items, chosen = self.session.sentence.items, self.session.selection
        if chosen and 0 <= to < len(items) and to not in chosen:
            others = [place for place in range(len(items)) if place not in chosen]
            cut = others.index(to) + (to > self.session.selected)
            order = [*others[:cut], *chosen, *others[cut:]]
            self._rewrite("moving a sign", [items[place] for place in order], cut)
            self.session.select(cut, range(cut, cut + len(chosen)))

    def shift(self, step: int) -> None:
        """Move the selected signs one place earlier or later."""
        if chosen := self.session.selection:
            self.move((chosen[0] if step < 0 else chosen[-1]) + step)

    def remove(self) -> None:
        if chosen := self.session.selection:
            kept = [item for place, item in enumerate(self.session.sentence.items) if place not in chosen]
            self._rewrite("removing a sign", kept, max(min(chosen[0], len(kept) - 1), 0))

    def mirror(self, place: int) -> None:
        self.session.select(place)
        if item := self.session.item:
            self.session.change_item(mirror=not item.mirror)

    def reroll(self, transition: bool = False) -> None:
        """Another take of each selected sign, or of the transition before it."""
        sentence, name = self.session.sentence, "gap_seed" if transition else "seed"
        for place in self._rerollable(transition):
            sentence = sentence.with_item(place, **{name: getattr(sentence.items[place], name) + 1})
        self.session.edit("re-rolling", sentence=sentence)

    def can_reroll(self, transition: bool = False) -> bool:
        return bool(self._rerollable(transition))

    def _rerollable(self, transition: bool) -> list[int]:
        items, chosen = self.session.sentence.items, self.session.selection
        if not transition:
            return [place for place in chosen if items[place].kind == "gloss"]
        first = next((place for place, item in enumerate(items) if item.kind != "pause"), 0)
        return [place for place in chosen if place > first]

    def close_lexicons(self) -> None:
        self.session.edit("closing the lexicons", lexicons=(), sentence=self.session.sentence.changed(language=None))

    def use_starters(self) -> None:
        sentence = self.session.sentence.with_model(None).changed(transitions=None)
        self.session.edit("using the starters", sentence=sentence, recogniser=None)

    def recording(self) -> Clip | None:
        """The selected sign as it was read, once the worker has read it."""
        item, rendering = self.session.item, self.session.rendering
        return rendering.performance.recordings.get((item.file, item.label)) if item and rendering else None

    def kept_frames(self) -> tuple[int, int] | None:
        """The frames of the selected sign that are in use, if it can be trimmed."""
        item, rendering = self.session.item, self.session.rendering
        if item and (recording := self.recording()) is not None:
            if isinstance(item.trim, tuple):
                return item.trim
            return sign_frames(recording) if rendering and rendering.right.clip.spans else (0, len(recording))
        if item and item.kind == "gloss" and rendering and (shown := rendering.extents.get(self.session.selected)):
            start = item.trim[0] if isinstance(item.trim, tuple) else 0
            return start, start + max(round((shown[1] - shown[0]) * item.speed), 1)
        return None

    def trim(self, start: int, end: int) -> None:
        """Keep these frames of the selected sign, as far as it has them."""
        if (recording := self.recording()) is not None:
            start, end = min(start, len(recording) - 1), min(end, len(recording))
        self.session.change_item(trim=(max(start, 0), max(end, start + 1, 1)))

    def resize(self, head: int, tail: int, retime: bool) -> None:
        """Move the selected sign's ends by frames of the timeline: by trimming it, or by changing its speed."""
        item, rendering = self.session.item, self.session.current
        if not (item and rendering and (head or tail) and (shown := rendering.extents.get(self.session.selected))):
            return
        frames = shown[1] - shown[0]
        if retime:
            speed = item.speed * frames / max(frames + tail - head, 1)
            self.session.change_item(speed=round(min(max(speed, SLOWEST), FASTEST), 2))
        elif kept := self.kept_frames():
            scale = (kept[1] - kept[0]) / frames
            self.trim(min(kept[0] + round(head * scale), kept[1] - 1), kept[1] + round(tail * scale))

    def _rewrite(self, name: str, items: Sequence[Item], selected: int) -> None:
        session = self.session
        if not session.unknown:  # or the words that are not items would be lost
            text = "".join(" " * (item.kind != "pause") + session.parser.text_for(item) for item in items).strip()
            session.edit(name, text=text, sentence=session.sentence.changed(items=tuple(items)))
            session.select(selected)
