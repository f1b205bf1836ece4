"""Controls for the whole sentence: the generator and the refiner."""

from signstudio.app.window.form import Form
from signstudio.app.window.session import Session
from signstudio.core.body.limits import BUNDLED, Limits, load_limits
from signstudio.core.sentences.pieces import LONGEST_GAP
from signstudio.core.sentences.sentence import Refinement


def sentence_form(session: Session) -> Form:
    form = Form("Sentence", session)

    def sampling(name: str) -> float:
        chosen = getattr(session.sentence, name)
        return session.library.header(session.sentence.model).config[name] if chosen is None else chosen

    why = (
        "How strongly to follow the glosses. 0 ignores them, 1 is the model as trained, and more exaggerates each sign."
    )
    form.slider("Guidance ω", why, 0, 5, lambda: sampling("omega"), lambda value: session.change(omega=value))
    why = "How many times the noise is cleaned. More is slower, and varies more between seeds."
    form.number("Steps", why, 1, 1000, lambda: sampling("steps"), lambda value: session.change(steps=value))
    why = "Each seed is another performance of the same sentence, and always the same one."
    form.number("Seed", why, 0, 2**31 - 1, lambda: session.sentence.seed, lambda value: session.change(seed=value))
    why = "Frames between signs. Between clips, automatic follows from how far the hands must travel."
    form.number(
        "Gaps", why, 0, LONGEST_GAP, lambda: session.sentence.gap, lambda value: session.change(gap=value), "auto"
    )
    why = "Sign it all with the other hand. This also reverses every direction."
    form.switch("Mirror all", why, lambda: session.sentence.mirror, lambda value: session.change(mirror=value))
    return form


def refiner_form(session: Session) -> Form:
    form = Form("Refiner", session)

    def now() -> Refinement:
        return session.sentence.refinement

    def tables() -> list[tuple[str, Limits]]:
        return [(table.name, table) for table in dict.fromkeys([*map(load_limits, BUNDLED), now().limits])]

    change, methods = session.change_refinement, [(name, name) for name in ("exact", "paper", "off")]
    why = "Exact leaves no broken limit and keeps the hands in place. Paper is PIDiffSign's equations as written."
    form.choice("Method", why, lambda: methods, lambda: now().refiner, lambda value: change(refiner=value))
    why = "How much of each bone's wrong length to correct: 0 is none and 1 is all."
    form.slider("Length gate", why, 0, 1, lambda: now().gate_length, lambda value: change(gate_length=value))
    why = "How far to turn each joint back into its range: 0 is not at all and 1 is all the way."
    form.slider("Angle gate", why, 0, 1, lambda: now().gate_angle, lambda value: change(gate_angle=value))
    why = "The ranges that joints must keep to. Anatomical accepts a straight arm and catches a finger bent backwards."
    form.choice("Limits", why, tables, lambda: now().limits, lambda value: change(limits=value))
    return form
