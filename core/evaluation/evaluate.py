"""Evaluates a model, or a file of predictions, against a corpus's split or a file of references."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.glosses import Vocabulary
from signstudio.core.corpus.store import is_corpus
from signstudio.core.evaluation.compare import compare
from signstudio.core.evaluation.gaps import compare_gaps
from signstudio.core.evaluation.references import overlap_warnings, read_predictions, read_references, seen_in_training
from signstudio.core.evaluation.report import Report
from signstudio.core.formats.files import save
from signstudio.core.models.generator.cue import Cue
from signstudio.core.models.header import locate, names_starter, read_header
from signstudio.core.support.config import Config
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report as show_progress

if TYPE_CHECKING:
    from signstudio.core.models.generator.generator import Generator
    from signstudio.core.models.recogniser.recogniser import Recogniser
    from signstudio.core.models.transitions.inbetweener import Inbetweener

KNOWN_ENOUGH = 0.9  # of the references' glosses, for the starter recogniser to be used unasked


class Sampling(Config):
    """What is None is the model's own."""

    omega: float | None = None
    steps: int | None = None
    seed: int = 0
    refiner: str | None = None
    gate_length: float | None = None
    gate_angle: float | None = None
    true_lengths: bool = False


def evaluate(
    references: str | Path,
    model: str | Path | None = None,
    predictions: str | Path | None = None,
    *,
    split: str | None = None,
    recogniser: str | Path | None = None,
    limits: str = "paper",
    other_formulas: bool = False,
    by_order: bool = False,
    fps: float | None = None,
    keep: str | Path | None = None,
    **sampling: Any,
) -> Report:
    """With neither a model nor predictions, the starter is scored. `keep` is a file for the generated clips."""
    settings, real = Sampling().changed(**sampling), read_references(Path(references), split, fps=fps)
    if predictions:
        if model or keep or settings != Sampling():
            raise InputError("predictions are scored as they are, so a model and its settings cannot be given too")
        made = read_predictions(Path(predictions), real, by_order, fps=fps)
        report = compare(made, real, _recogniser(recogniser, real), limits, other_formulas)
        about: dict[str, Any] = {"predictions": str(predictions)}
    elif filler := _transitions(model):
        if keep or recogniser or other_formulas or settings.changed(steps=None, seed=0) != Sampling():
            raise InputError("a transitions model takes only steps and a seed, and gives only a report")
        report = compare_gaps(filler, real, steps=settings.steps, seed=settings.seed)
        about = {"model": filler.name, "seen in training": len(seen_in_training(real, filler.header))}
    else:
        from signstudio.core.models.generator.generator import Generator  # brings torch

        generator, reader = Generator.load(model), _recogniser(recogniser, real)
        made, again = (_generate(generator, real, settings, limits, extra) for extra in (0, 1))
        if keep:
            save(keep, made, overwrite=True)
        report = compare(made, real, reader, limits, other_formulas, again)
        report.warnings[:0] = overlap_warnings(real, generator.header)
        about = _about(generator, made[0], real)
    where = {"split": split or "test"} if is_corpus(Path(references)) else {}
    report.about = {"references": str(references), **where, **about, **report.about}
    return report


def _transitions(model: str | Path | None) -> "Inbetweener | None":
    starter = names_starter(model or "", "transitions")
    if not starter and read_header(locate(model, "generator")).kind != "transitions":
        return None
    from signstudio.core.models.transitions.inbetweener import Inbetweener  # brings torch

    return Inbetweener.load(None if starter else model)


def _about(generator: "Generator", made: Clip, real: Sequence[Clip]) -> dict[str, Any]:
    glosses = [gloss for clip in real for gloss in clip.glosses]
    return {name: value for name, value in made.settings.items() if name not in ("glosses", "frames")} | {
        "seen in training": len(seen_in_training(real, generator.header)),
        "glosses": len(glosses),
        "unknown glosses": sum(gloss not in generator.vocabulary for gloss in glosses),
    }


def _generate(generator: "Generator", real: Sequence[Clip], settings: Sampling, limits: str, extra: int) -> list[Clip]:
    """Each sentence has noise of its own."""
    if bare := next((clip for clip in real if not clip.glosses), None):
        raise InputError(f"the reference {bare.name} has no glosses to sign")
    frames = [max(round(clip.seconds * generator.config.fps), len(clip.glosses)) for clip in real]
    made = generator.sample(
        ([Cue(gloss, place) for gloss in clip.glosses] for place, clip in enumerate(real)),
        settings.omega,
        settings.steps,
        settings.seed + extra,
        frames if settings.true_lengths else None,
        settings.refiner or generator.own_refiner,
        gate_length=settings.gate_length,
        gate_angle=settings.gate_angle,
        limits=limits,
        keep_raw=False,
        allow_unknown=True,
    )
    clips = []
    for clip, reference in zip(made, real, strict=True):
        clips.append(replace(clip, name=reference.name))
        show_progress("Generating", (extra + len(clips) / len(real)) / 2)
    return clips


def _recogniser(name: str | Path | None, real: Sequence[Clip]) -> "Recogniser | None":
    """The starter reads only its own words, so it is no judge of other corpora."""
    glosses = [gloss for clip in real for gloss in clip.glosses]
    if name == "none":
        return None
    if name and not all(clip.glosses for clip in real):
        raise InputError("back-translation needs references that have glosses")
    if not name:
        known = Vocabulary(read_header(locate(None, "recogniser"), "recogniser").vocabulary)
        if not all(clip.glosses for clip in real) or sum(g in known for g in glosses) < KNOWN_ENOUGH * len(glosses):
            return None
    from signstudio.core.models.recogniser.recogniser import Recogniser

    return Recogniser.load(name)
