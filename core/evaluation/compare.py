"""Scores predictions against references, beside the real data, a frozen mean pose and shuffled glosses."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from signstudio.core.body.limits import DEFAULT, Limits, load_limits
from signstudio.core.body.skeleton import WRISTS
from signstudio.core.body.triplets import TRIPLET_NAMES
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import retimed
from signstudio.core.evaluation import measures
from signstudio.core.evaluation import other_formulas as others
from signstudio.core.evaluation.bootstrap import Bootstrap, Tallies
from signstudio.core.evaluation.fid import fid_estimates
from signstudio.core.evaluation.measures import NO_RECOGNISER, pose_tallies, reading_tallies, reads_text, variety_tally
from signstudio.core.evaluation.metrics.language import gloss_words
from signstudio.core.evaluation.references import overlap_warnings
from signstudio.core.evaluation.report import FROZEN, REAL, SHUFFLED, SYSTEM, Report
from signstudio.core.support.parallel import in_processes

if TYPE_CHECKING:
    from signstudio.core.models.recogniser.recogniser import Recogniser

CHUNK = 24  # sentences that one process scores at a time
PARALLEL_FRAMES = 5000  # with fewer, starting processes takes longer than they save
METRICS = measures.METRICS | others.METRICS
WORST = 8  # sentences that the page plots


def compare(
    predictions: Sequence[Clip],
    references: Sequence[Clip],
    recogniser: "Recogniser | None" = None,
    limits: Limits | str | None = None,
    other_formulas: bool | others.Pairs = False,
    second_seed: Sequence[Clip] | None = None,
) -> Report:
    """The clips are paired in order. `second_seed` is the same sentences sampled again.

    `other_formulas` may be the files' own numbers; if it is only True, those are worked out from the clips.
    """
    # Takes of one sentence form a cluster. A reference with no glosses is one by itself.
    clusters = [tuple(gloss_words(clip.glosses)) or place for place, clip in enumerate(references)]
    true_lengths = all(map(_equally_long, predictions, references))
    shuffle, table = _shuffle(clusters), load_limits(limits or _own_limits(predictions))
    rows = _rows(predictions, references, shuffle, true_lengths)
    tallies = _in_workers(partial(pose_tallies, limits=table), rows, predictions)
    if other_formulas:
        pairs = others.number_pairs(predictions, references) if other_formulas is True else other_formulas
        numbers = dict(zip(rows, (pairs, *others.baseline_rows(pairs, shuffle, true_lengths)), strict=False))
        for row, theirs in _in_workers(others.other_tallies, numbers, predictions).items():
            tallies[row] |= theirs
    if second_seed:
        tallies[SYSTEM]["variety"] = variety_tally(predictions, second_seed)
        tallies[REAL]["variety"] = variety_tally(references, _other_takes(references, clusters))
    about = {"sentences": len(references), "true lengths": true_lengths, "limits": table.name}
    warnings = list(_caveats(predictions, references, bool(shuffle), bool(other_formulas)))
    sentences: list[dict[str, Any]] = [
        {"id": clip.name, "glosses": " ".join(clip.glosses), "dtw": float(dtw)}
        for clip, dtw in zip(references, tallies[SYSTEM]["dtw"][:, 0], strict=True)
    ]
    about["recogniser"] = recogniser.name if recogniser else NO_RECOGNISER
    if recogniser:
        with_text = reads_text(recogniser, references)
        warnings += overlap_warnings(references, recogniser.header)
        readings = {row: list(recogniser.read_all(map(_at_rate, clips, references))) for row, clips in rows.items()}
        for row in rows:
            tallies[row] |= reading_tallies(readings[row], references, with_text)
        for sentence, reading, errors in zip(sentences, readings[SYSTEM], tallies[SYSTEM]["wer"], strict=True):
            sentence |= {"read as": " ".join(reading.glosses), "wer": float(errors[0] / max(errors[1], 1))}

    estimates, margins = Bootstrap(clusters).table(METRICS, tallies)
    joints = {row: (clip.joints for clip in map(_at_rate, clips, references)) for row, clips in rows.items()}
    for row, distance in fid_estimates(joints, clusters).items():
        estimates[row]["fid"] = distance
    if "wrist_motion" in estimates[SYSTEM] and estimates[SYSTEM]["wrist_motion"].value < 0.5:
        warnings.append("The wrists move at under half their real speed. Distances reward that, so distrust them.")
    order = sorted(range(len(sentences)), key=lambda place: (-sentences[place].get("wer", 0), -sentences[place]["dtw"]))
    return Report(
        about=about,
        metrics={name: metric.heading for name, metric in METRICS.items() if name in estimates[SYSTEM]},
        rows=estimates,
        margins=margins,
        warnings=warnings,
        violations={row: _by_triplet(of["violations"].sum(axis=0)) for row, of in tallies.items()},
        sentences=[sentences[place] for place in order],
        tracks=[_wrist_tracks(predictions[place], references[place]) for place in order[:WORST]],
    )


def _equally_long(prediction: Clip, reference: Clip) -> bool:
    """To the nearest of the prediction's frames. A length that lies half way may have been rounded either way."""
    return abs(len(prediction) - reference.seconds * prediction.fps) < 0.5 + 1e-6


def _own_limits(predictions: Sequence[Clip]) -> Limits | str:
    """The table that all of them were made with, if there is one."""
    first = predictions[0].limits
    return first if first and all(clip.limits == first for clip in predictions) else DEFAULT


def _caveats(predictions: Sequence[Clip], references: Sequence[Clip], shuffled: bool, theirs: bool) -> Iterator[str]:
    if not shuffled:
        yield "There is only one sentence, so glosses cannot be shuffled."
    if any(clip.face is not None for clip in references) and all(clip.face is None for clip in predictions):
        yield "The system makes no face, so it is scored with a neutral one."
    if theirs and not all(map(others.in_one_format, predictions, references)):
        yield "The other evaluators' scores compare with published ones only if both sides are .skels, or both SLRTP."


def _shuffle(clusters: Sequence[Hashable]) -> list[int]:
    """For each place, that of another sentence. It is empty if there is only one sentence."""
    if len(set(clusters)) == 1:
        return []
    rng, places = np.random.default_rng(0), []
    for own, other in enumerate(rng.permutation(len(clusters))):
        while clusters[other] == clusters[own]:
            other = rng.integers(len(clusters))
        places.append(int(other))
    return places


def _rows(
    predictions: Sequence[Clip], references: Sequence[Clip], shuffle: list[int], true_lengths: bool
) -> dict[str, list[Clip]]:
    """The frozen pose has a neutral face, and lasts as long as the prediction."""
    total = np.sum([clip.joints.sum(axis=0, dtype=float) for clip in references], axis=0)
    mean = (total / sum(map(len, references))).astype(np.float32)
    frozen = [Clip(np.broadcast_to(mean, clip.joints.shape), clip.fps) for clip in predictions]
    rows = {SYSTEM: list(predictions), REAL: list(references), FROZEN: frozen}
    if shuffle:
        rows[SHUFFLED] = [
            retimed(clip, clip.fps, clip.seconds / reference.seconds) if true_lengths else clip
            for clip, reference in zip((predictions[place] for place in shuffle), references, strict=True)
        ]
    return rows


def _in_workers(
    score: Callable[[dict[str, list[Any]]], dict[str, Tallies]], rows: dict[str, list[Any]], clips: Sequence[Clip]
) -> dict[str, Tallies]:
    """`score` of all rows, a few sentences at a time."""
    chunks = [{row: each[at : at + CHUNK] for row, each in rows.items()} for at in range(0, len(clips), CHUNK)]
    parts = list(in_processes(score, chunks, "Scoring", worthwhile=sum(map(len, clips)) > PARALLEL_FRAMES))
    return {row: {name: np.concatenate([part[row][name] for part in parts]) for name in parts[0][row]} for row in rows}


def _other_takes(references: Sequence[Clip], clusters: Sequence[Hashable]) -> list[Clip | None]:
    takes = defaultdict(list)
    for clip, cluster in zip(references, clusters, strict=True):
        takes[cluster].append(clip)
    return [
        next((other for other in takes[c] if other is not clip), None)
        for clip, c in zip(references, clusters, strict=True)
    ]


def _at_rate(clip: Clip, reference: Clip) -> Clip:
    return retimed(clip, reference.fps)


def _by_triplet(total: np.ndarray) -> dict[str, float]:
    return {name: float(100 * count / total[-1]) for name, count in zip(TRIPLET_NAMES, total, strict=False)}


def _wrist_tracks(prediction: Clip, reference: Clip) -> dict[str, list[float]]:
    """The height of the higher wrist in each frame."""
    clips = {SYSTEM: _at_rate(prediction, reference), REAL: reference}
    return {row: clip.joints[:, WRISTS, 1].max(axis=1).tolist() for row, clip in clips.items()}
