"""Scores predictions against references, beside the real data, a frozen mean pose and shuffled glosses."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from signstudio.core.body.limits import Limits, load_limits
from signstudio.core.body.skeleton import WRISTS
from signstudio.core.body.triplets import TRIPLET_NAMES
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import retimed
from signstudio.core.evaluation.bootstrap import Bootstrap, Tallies, estimate
from signstudio.core.evaluation.measures import METRICS, pose_tallies, reading_tallies, variety_tally
from signstudio.core.evaluation.metrics.language import gloss_words
from signstudio.core.evaluation.metrics.poses import frechet_distance, moments
from signstudio.core.evaluation.references import overlap_warnings
from signstudio.core.evaluation.report import FROZEN, REAL, SHUFFLED, SYSTEM, Estimate, Report
from signstudio.core.support.parallel import in_processes

if TYPE_CHECKING:
    from signstudio.core.models.recogniser.recogniser import Recogniser

CHUNK = 24  # sentences that one process scores at a time
PARALLEL_FRAMES = 10_000
FID_BLOCKS, FID_RESAMPLES = 64, 100
WORST = 8


def compare(
    predictions: Sequence[Clip],
    references: Sequence[Clip],
    recogniser: "Recogniser | None" = None,
    limits: Limits | str = "paper",
    other_formulas: bool = False,
    second_seed: Sequence[Clip] | None = None,
) -> Report:
    """The clips are paired in order. `second_seed` is the same sentences sampled again."""
    clusters = [tuple(gloss_words(clip.glosses)) or place for place, clip in enumerate(references)]
    true_lengths = all(abs(a.seconds - b.seconds) <= 0.5 / a.fps for a, b in zip(predictions, references, strict=True))
    rows = _rows(predictions, references, clusters, true_lengths)
    tallies = _pose_tallies(rows, load_limits(limits), other_formulas)
    if second_seed:
        tallies[SYSTEM]["variety"] = variety_tally(predictions, second_seed)
        tallies[REAL]["variety"] = variety_tally(references, _other_takes(references, clusters))
    about = {"sentences": len(references), "true lengths": true_lengths, "limits": load_limits(limits).name}
    warnings = [] if SHUFFLED in rows else ["There is only one sentence, so glosses cannot be shuffled."]
    sentences: list[dict[str, Any]] = [
        {"id": clip.name, "glosses": " ".join(clip.glosses), "dtw": float(dtw)}
        for clip, dtw in zip(references, tallies[SYSTEM]["dtw"][:, 0], strict=True)
    ]
    about["recogniser"] = recogniser.name if recogniser else "none, so there is no back-translation"
    if recogniser:
        with_text = bool(recogniser.config.words) and all(clip.text for clip in references)
        warnings += overlap_warnings(references, recogniser.header)
        readings = {row: list(recogniser.read_all(map(_at_rate, clips, references))) for row, clips in rows.items()}
        for row in rows:
            tallies[row] |= reading_tallies(readings[row], references, with_text)
        for sentence, reading, errors in zip(sentences, readings[SYSTEM], tallies[SYSTEM]["wer"], strict=True):
            sentence |= {"read as": " ".join(reading.glosses), "wer": float(errors[0] / max(errors[1], 1))}

    estimates, margins = Bootstrap(clusters).table(METRICS, tallies)
    for row, distance in _frechet(rows, clusters).items():
        estimates[row]["fid"] = distance
    if "wrist_motion" in estimates[SYSTEM] and estimates[SYSTEM]["wrist_motion"].value < 0.5:
        warnings.append("The wrists move at under half their real speed. Distances reward that, so distrust them.")
    order = sorted(range(len(sentences)), key=lambda place: (-sentences[place].get("wer", 0), -sentences[place]["dtw"]))
    return Report(
        about,
        {name: metric.heading for name, metric in METRICS.items() if name in estimates[SYSTEM]},
        estimates,
        margins,
        warnings,
        {row: _by_triplet(of["violations"].sum(axis=0)) for row, of in tallies.items()},
        [sentences[place] for place in order],
        [{row: _heights(_at_rate(rows[row][p], references[p])) for row in (SYSTEM, REAL)} for p in order[:WORST]],
    )


def _rows(
    predictions: Sequence[Clip], references: Sequence[Clip], clusters: Sequence[Hashable], true_lengths: bool
) -> dict[str, list[Clip]]:
    """The frozen pose lasts as long as the prediction. Shuffled, each reference gets another sentence's prediction."""
    mean = np.sum([clip.joints.sum(axis=0, dtype=float) for clip in references], axis=0) / sum(map(len, references))
    frozen = [Clip(np.tile(mean.astype(np.float32), (len(clip), 1, 1)), clip.fps) for clip in predictions]
    rows = {SYSTEM: list(predictions), REAL: list(references), FROZEN: frozen}
    if len(set(clusters)) > 1:
        rng, rows[SHUFFLED] = np.random.default_rng(0), []
        for own, other in enumerate(rng.permutation(len(clusters))):
            while clusters[other] == clusters[own]:
                other = rng.integers(len(clusters))
            clip = predictions[other]
            rows[SHUFFLED].append(
                retimed(clip, clip.fps, clip.seconds / references[own].seconds) if true_lengths else clip
            )
    return rows


def _pose_tallies(rows: dict[str, list[Clip]], limits: Limits, others: bool) -> dict[str, Tallies]:
    chunks = [{row: clips[at : at + CHUNK] for row, clips in rows.items()} for at in range(0, len(rows[REAL]), CHUNK)]
    worthwhile = sum(map(len, rows[SYSTEM])) > PARALLEL_FRAMES
    parts = list(in_processes(partial(pose_tallies, limits=limits, others=others), chunks, "Scoring", worthwhile))
    return {row: {name: np.concatenate([part[row][name] for part in parts]) for name in parts[0][row]} for row in rows}


def _frechet(rows: dict[str, list[Clip]], clusters: Sequence[Hashable]) -> dict[str, Estimate]:
    """Blocks of sentences are resampled. That inflates FID, so the interval is moved back around the value."""
    blocks = {cluster: place % FID_BLOCKS for place, cluster in enumerate(dict.fromkeys(clusters))}
    bootstrap, totals = Bootstrap(sorted(set(blocks.values())), FID_RESAMPLES), {}
    for row, clips in rows.items():
        tally = np.zeros((bootstrap.weights.shape[1], 151, 151))
        for clip, reference, cluster in zip(clips, rows[REAL], clusters, strict=True):
            tally[blocks[cluster]] += moments(_at_rate(clip, reference).joints)
        totals[row] = np.tensordot(bootstrap.weights, tally, 1)
    found = {REAL: Estimate(0.0, 0.0, 0.0)}
    for row in rows.keys() - {REAL}:
        values = np.array(list(map(frechet_distance, totals[row], totals[REAL])))
        values[1:] += values[0] - np.median(values)
        found[row] = estimate(values.clip(0))
    return found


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


def _heights(clip: Clip) -> list[float]:
    return clip.joints[:, WRISTS, 1].max(axis=1).tolist()
