"""Keeps signs in the user's own lexicon, and keeps the sentence in step with it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from signstudio.app.window.state import text_edits
from signstudio.app.window.state.teaching import Teacher
from signstudio.core.languages.lexicons.personal import MySigns, checked_gloss
from signstudio.core.sentences.keeping import corrected_sign
from signstudio.core.sentences.sentence import POSE, Item
from signstudio.core.support.errors import InputError


class OwnSigns:
    def __init__(self, teacher: Teacher) -> None:
        self.teacher, self.documents, self.session = teacher, teacher.documents, teacher.session

    @property
    def mine(self) -> MySigns:
        if not self.session.language:
            raise InputError("Your signs are kept by language, and this model names none. Choose its language first.")
        return MySigns(self.session.language)

    @property
    def places(self) -> list[int]:
        """What would be kept: the selected signs and all between them, or the run of key poses that one is in."""
        items, chosen = self.session.sentence.items, self.session.selection
        if not chosen:
            return []
        first, last = chosen[0], chosen[-1]
        if first == last and items[first].kind == "pose":
            while first > 0 and items[first - 1].kind == "pose":
                first -= 1
            while last + 1 < len(items) and items[last + 1].kind == "pose":
                last += 1
        return list(range(first, last + 1))

    @property
    def suggested_gloss(self) -> str:
        items = [self.session.sentence.items[place] for place in self.places]
        return "-".join(item.label for item in items if item.kind in ("gloss", "lexicon", "spelled"))

    def keep(self, gloss: str, variant: bool = False, replacing: bool = False) -> None:
        """The kept sign then stands in the sentence in place of what it was made from.

        Undo cannot bring a kept sign back, so one is lost only when `replacing`.
        """
        session, places = self.session, self.places
        project, library, mine = session.project, session.library, self.mine

        def save() -> str:
            sign = corrected_sign(project.sentence, places, library)
            if checked_gloss(gloss) in mine.glosses() and not (variant or replacing):  # as from another window
                raise InputError(f"Nothing was kept, since you have a sign called {checked_gloss(gloss)} already.")
            return mine.save(gloss, sign, variant)

        def use(kept: str) -> None:
            library.recordings.forget(str(mine.path))
            if (session.text, session.sentence.items) == (project.text, project.sentence.items):
                self._put_in_sentence(places, self._item(kept))
            else:
                session.refresh()
            self.documents.told.emit(f"{kept} is among your signs in {mine.language.name}. Type it to use it.")

        self._submit(save, use)

    def rename(self, old: str, new: str) -> None:
        mine = self.mine

        def use(renamed: str) -> None:
            self.session.library.recordings.discard(str(mine.path), old)
            items = enumerate(self.session.sentence.items)
            using = {n: item for n, item in items if (item.file, item.label) == (str(mine.path), old)}
            self._swap({place: item.changed(label=renamed) for place, item in using.items()}, "renaming a sign")

        self._submit(lambda: mine.rename(old, new), use)

    def remove(self, gloss: str) -> None:
        mine = self.mine

        def use(_: None) -> None:
            self.session.library.recordings.discard(str(mine.path), gloss)
            self.session.refresh()

        self._submit(lambda: mine.remove(gloss), use)

    def export(self, path: Path) -> None:
        mine, told = self.mine, f"Exported to {path}. It opens with File, Open a lexicon zip."
        self._submit(lambda: mine.export(path, overwrite=True), lambda _: self.documents.told.emit(told))

    def teach(self) -> None:
        self.teacher.teach_lexicons([each for each in self.session.parser.lexicons if each.path == self.mine.path])

    def add_key_pose(self) -> None:
        """After a selected key pose comes a copy of it. Otherwise a new sign starts from rest, at the end."""
        session, pose = self.session, Item(kind="pose", label=POSE)
        items, text = list(session.sentence.items), session.text
        if session.item and session.item.kind == "pose":
            place, cut = session.selected + 1, session.item_words[session.selected].end
            pose = pose.changed(corrections=session.item.corrections)
        elif text == session.example and not session.history.count():
            items, text, place, cut = [], "", 0, 0
        else:
            place, cut = len(items), len(text)
        sentence = session.sentence.changed(items=(*items[:place], pose, *items[place:]))
        session.edit("adding a key pose", text=text_edits.joined(text[:cut], POSE, text[cut:]), sentence=sentence)
        session.select(place)

    def _item(self, gloss: str) -> Item:
        return Item(kind="lexicon", label=gloss, file=str(self.mine.path))

    def _put_in_sentence(self, places: Sequence[int], kept: Item) -> None:
        """Another use of the gloss that has corrections of its own stays the model's, so that they are not lost."""
        items, first = self.session.sentence.items, self.session.sentence.items[places[0]]
        changes: dict[int, Item | None] = {
            place: item
            for place, item in enumerate(items)
            if item.kind == "gloss" and item.label == kept.label and item.corrections
        }
        reaching_on = tuple(face for face in first.face or () if face.signs > len(places))
        changes |= dict.fromkeys(places)
        changes[places[0]] = kept.changed(gap=first.gap, gap_seed=first.gap_seed, face=reaching_on or None)
        self._swap(changes, "keeping a sign")
        self.session.select(places[0])

    def _swap(self, changes: dict[int, Item | None], name: str) -> None:
        """Put other items, or none, in these places, now that the lexicon has changed."""
        session = self.session
        text, items, words = session.text, list(session.sentence.items), session.item_words
        in_step = [word.item.label for word in words if word.item] == [item.label for item in items]
        session.refresh()
        if not in_step:  # the text has yet to be read, so its words are not those of the items
            return
        for place, item in sorted(changes.items(), reverse=True):
            word = words[place]
            if not (item and self._reads_as(word.text, item)):
                text = text_edits.joined(
                    text[: word.start], session.parser.text_for(item) if item else "", text[word.end :]
                )
            items[place : place + 1] = [item] if item else []
        if changes:
            session.edit(name, text=text, sentence=session.sentence.changed(items=tuple(items)))

    def _reads_as(self, text: str, item: Item) -> bool:
        found = [word.item for word in self.session.parser.words(text)]
        return [each and (each.kind, each.label) for each in found] == [(item.kind, item.label)]

    def _submit(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        self.documents.writing = True
        self.documents.worker.submit(work, done, self.documents.failed.emit)
