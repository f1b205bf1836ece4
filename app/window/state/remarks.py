"""What is wrong with the sentence, or worth knowing about it, and what would put each thing right."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from signstudio.app.window.state.editor import Editor
from signstudio.app.window.state.session import CANCELLED, Session

Offer = tuple[str, Callable[[], object]]  # a button's title, and what it does


class Remark(NamedTuple):
    text: str
    bad: bool = False
    offers: tuple[Offer, ...] = ()


def remarks_on(session: Session, editor: Editor) -> Iterator[Remark]:
    rendering = session.rendering
    stale = f" Still showing: {' '.join(rendering.project.text[:60].split())}" if rendering else ""
    if session.problem:
        again = (("Try again", session.refresh),) if session.problem == CANCELLED else ()
        yield Remark(f"{session.problem}.{stale}", True, again)
    elif unknown := session.unknown:
        names = ", ".join(dict.fromkeys(word.text[:40] for word in unknown[:8]))
        offers = tuple((gloss, partial(editor.replace_word, unknown[0], gloss)) for gloss in session.near)
        yield Remark(f"No sign for: {names}.{stale}", True, offers)
    elif all(item.kind == "pause" for item in session.sentence.items):
        yield Remark(f"There is nothing to sign.{stale}")
    elif rendering:  # even one that is out of date, or these would blink at every edit
        if rendering.fault:
            yield Remark(rendering.fault, True)
        items = rendering.project.sentence.items
        for place in rendering.performance.other_handed[:1]:
            text = f"{items[place].label} leads with the other hand. Mirroring it also reverses its direction."
            yield Remark(text, offers=(("Mirror it", partial(editor.mirror, place)),))
