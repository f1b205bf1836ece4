"""Evaluates a model, or a file of predictions, against a corpus's split or a file of references."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from signstudio.core.clip.clip import Clip
from signstudio.core.corpus.language_codes import SEVERAL_LANGUAGES, language_code
from signstudio.core.corpus.store import is_corpus
from signstudio.core.evaluation.compare import compare
from signstudio.core.evaluation.gaps import compare_gaps
from signstudio.core.evaluation.other_formulas import Pairs, number_pairs, stored_numbers
from signstudio.core.evaluation.references import (
    Predictions,
    overlap_warnings,
    read_predictions,
    read_references,
    seen_in_training,
    without_raw,
)
from signstudio.core.evaluation.report import Report
from signstudio.core.evaluation.starters import generator_for, language_of, recogniser_for
from signstudio.core.formats.files import save, would_replace
from signstudio.core.formats.hints import rate_remark
from signstudio.core.models.generator.cue import Cue
from signstudio.core.models.header import locate_model, names_starter, read_header
from signstudio.core.refiner.refinement import Refinement
from signstudio.core.support.config import Config
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report as show_progress

if TYPE_CHECKING:
    from signstudio.core.models.generator.generator import Generator
    from signstudio.core.models.transitions.inbetweener import Inbetweener


class Sampling(Config):
    """What is None is the model's own."""

    omega: float | None = None
    steps: int | None = None
    seed: int = 0
    refiner: str | None = None
    gate_length: float | None = None
    gate_angle: float | None = None
    gate_contact: float | None = None
    true_lengths: bool = False

    def refinement(self, generator: "Generator", limits: str | None) -> Refinement:
        return generator.header.refinement(
            self.refiner or generator.own_refiner,
            gate_length=self.gate_length,
            gate_angle=self.gate_angle,
            gate_contact=self.gate_contact,
            limits=limits,
        )


def evaluate(
    references: str | Path,
    model: str | Path | None = None,
    predictions: str | Path | None = None,
    *,
    split: str | None = None,
    language: str | None = None,
    recogniser: str | Path | None = None,
    limits: str | None = None,
    other_formulas: bool = False,
    by_order: bool = False,
    fps: float | None = None,
    predictions_fps: float | None = None,
    force_fps: float | None = None,
    keep: str | Path | None = None,
    **sampling: Any,
) -> Report:
    """With neither a model nor predictions, the starter is scored. `keep` is a file for the generated clips."""
    settings, path = Sampling().changed(**sampling), Path(references)
    if keep and would_replace(Path(keep), path):
        raise InputError(f"{keep}: it holds the references, so the generated clips need another name")
    language = language_code(language) if language else None
    real = read_references(path, split, language, default_fps=fps, fps=force_fps)
    language = language or language_of(real)
    if predictions:
        if model or keep or settings != Sampling():
            raise InputError("predictions are scored as they are, so a model and its settings cannot be given too")
        paired = read_predictions(Path(predictions), real, by_order, default_fps=predictions_fps, fps=force_fps)
        language = _common_language(language, language_of(paired.clips))
        numbers: Pairs | bool = _file_numbers(Path(predictions), paired, path, real) if other_formulas else False
        report = compare(paired.clips, real, recogniser_for(recogniser, real, language), limits, numbers)
        report.warnings[:0] = paired.warnings
        about: dict[str, Any] = {"predictions": str(predictions)}
    elif predictions_fps or by_order:
        raise InputError("--predictions-fps and --by-order are for a file of predictions, and none is given")
    elif filler := _transitions(model):
        if keep or settings.changed(steps=None, seed=0) != Sampling():
            raise InputError("a transitions model takes only steps, a seed and a recogniser, and gives only a report")
        reader = recogniser_for(recogniser, real, language)
        report = compare_gaps(filler, real, steps=settings.steps, seed=settings.seed, recogniser=reader)
        about = {"model": filler.name, "seen in training": len(seen_in_training(real, filler.header))}
    else:
        generator = generator_for(model, real, language)
        reader = recogniser_for(recogniser, real, language or generator.header.language)
        refinement = settings.refinement(generator, limits)
        made, again = _generated_twice(generator, real, settings, refinement, keep)
        report = compare(made, real, reader, refinement.limits, other_formulas, again)
        report.warnings[:0] = overlap_warnings(real, generator.header)
        about = _about(generator, made[0], real)
    where = {"split": split or "test"} if is_corpus(path) else {}
    report.about = {
        "references": str(references),
        **where,
        "language": language or "not stated",
        **about,
        **report.about,
    }
    report.warnings += filter(None, [rate_remark(real, fps), _language_warning(report, language)])
    return report


def _file_numbers(predictions: Path, paired: Predictions, references: Path, real: list[Clip]) -> Pairs:
    stored = stored_numbers(predictions)
    in_order = stored and [stored[place] for place in paired.places]
    return number_pairs(paired.clips, real, in_order, stored_numbers(references))


def _common_language(of_references: str | None, of_predictions: str | None) -> str | None:
    if of_predictions and of_references not in (None, SEVERAL_LANGUAGES, of_predictions):
        raise InputError(f"the predictions are in the language {of_predictions}, and the references in {of_references}")
    return of_references or of_predictions


def _language_warning(report: Report, language: str | None) -> str:
    """Languages share glosses such as HELLO, so a starter that knows them may still be of the wrong one."""
    by_starter = "omega" in report.about and names_starter(report.about["model"])
    if language or not (by_starter or names_starter(report.about["recogniser"])):
        return ""
    return "The references do not say their language, so a starter was chosen by default. Name it with --language."


def _transitions(model: str | Path | None) -> "Inbetweener | None":
    starter = names_starter(model or "", "transitions")
    if not starter and read_header(locate_model(model, "generator")).kind != "transitions":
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


def _generated_twice(
    generator: "Generator", real: Sequence[Clip], settings: Sampling, refinement: Refinement, keep: str | Path | None
) -> tuple[list[Clip], list[Clip]]:
    """With the seed, and with the next one. The first are saved whole to `keep`, and then only what is scored stays."""
    frames = [max(round(clip.seconds * generator.config.fps), len(clip.glosses)) for clip in real]

    def generated(turn: int) -> Iterator[Clip]:
        clips = generator.sample(
            ([Cue(gloss, place) for gloss in clip.glosses] for place, clip in enumerate(real)),  # each its own noise
            settings.omega,
            settings.steps,
            settings.seed + turn,
            frames if settings.true_lengths else None,
            refinement,
            keep_raw=False,
            allow_unknown=True,
        )
        for done, (clip, reference) in enumerate(zip(clips, real, strict=True), start=1):
            show_progress("Generating", (turn + done / len(real)) / 2)
            yield replace(clip, name=reference.name, limits=refinement.limits)

    first: Iterable[Clip] = generated(0)
    if keep:
        save(keep, first := list(first), overwrite=True)
    return list(map(without_raw, first)), list(map(without_raw, generated(1)))
