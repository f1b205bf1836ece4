"""The metrics of a report, and what each sentence adds to them. docs/evaluation.md defines them in words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from signstudio.core.body.limits import Limits
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import retimed
from signstudio.core.evaluation.bootstrap import Metric, Tallies, stacked
from signstudio.core.evaluation.metrics import language
from signstudio.core.evaluation.metrics.dtw import ROOT_JOINTS, pose_dtw
from signstudio.core.evaluation.metrics.expression import face_errors, head_errors
from signstudio.core.evaluation.metrics.fast_dtw import fast_dtw
from signstudio.core.evaluation.metrics.motion import change, raised_hand_motion
from signstudio.core.evaluation.metrics.poses import angle_errors, joint_errors
from signstudio.core.evaluation.report import REAL, Heading
from signstudio.core.refiner.audit import audit
from signstudio.core.refiner.checks import OVERLAPS

if TYPE_CHECKING:
    from signstudio.core.models.recogniser.recogniser import Reading, Recogniser

MILLIMETRES = 1000
NO_RECOGNISER = "none, so there is no back-translation"


def _over_real(total: np.ndarray) -> float:
    made, made_count, real, real_count = total
    return (made / max(made_count, 1)) / (real / real_count) if real else np.nan


def _bleus(of: str) -> dict[str, Metric]:
    return {
        f"{of}_bleu{n}": Metric(
            Heading(f"{of} BLEU-{n}", "of 100", "higher"), f"{of}_bleu", partial(language.bleu, order=n)
        )
        for n in range(1, 5)
    } | {f"{of}_rouge": Metric(Heading(f"{of} ROUGE-L", "of 100", "higher"), f"{of}_rouge")}


def _plain(**headings: Heading) -> dict[str, Metric]:
    return {name: Metric(heading, name) for name, heading in headings.items()}


METRICS = {
    **_plain(
        fastdtw=Heading("FastDTW", "mm", "lower"),
        dtw=Heading("exact DTW", "mm", "lower"),
        mpjpe=Heading("MPJPE", "mm", "lower"),
        mpjae=Heading("MPJAE", "degrees", "lower"),
        fid=Heading("FID", "m²", "lower"),
        face=Heading("face error", "% of a weight", "lower"),
        head=Heading("head error", "degrees", "lower"),
        wer=Heading("gloss WER", "%", "lower"),
    ),
    **_bleus("text"),
    **_bleus("gloss"),
    "wrist_motion": Metric(Heading("wrist speed", "over real", "nearer 1"), "wrist_motion", _over_real),
    "finger_motion": Metric(Heading("finger speed", "over real", "nearer 1"), "finger_motion", _over_real),
    **_plain(
        duration=Heading("duration", "over real", "nearer 1"),
        variety=Heading("variety across seeds", "mm", "nearer real"),
        jerk=Heading("jerk", "m/s³", "nearer real"),
        broken=Heading("frames that break a limit", "%", "lower"),
        overlaps=Heading("frames with an overlap", "%", "lower"),
        drift=Heading("bone drift", "%", "lower"),
    ),
}


def pose_tallies(rows: dict[str, list[Clip]], limits: Limits) -> dict[str, Tallies]:
    """For each row of clips, against the real row."""
    references, tallies = rows[REAL], {}
    truths = [_measured(clip, clip, limits) for clip in references]
    for row, clips in rows.items():
        timed = [retimed(clip, reference.fps) for clip, reference in zip(clips, references, strict=True)]
        owns = truths if row == REAL else [_measured(*pair, limits) for pair in zip(clips, timed, strict=True)]
        found = [_against(*parts) for parts in zip(timed, owns, references, truths, strict=True)]
        tallies[row] = stacked(found) | _warped(timed, references, same=row == REAL)
    return tallies


def _warped(clips: Sequence[Clip], references: Sequence[Clip], same: bool) -> Tallies:
    pairs = [(clip.joints, reference.joints) for clip, reference in zip(clips, references, strict=True)]
    exact = fast = np.zeros(len(pairs))
    if not same:
        exact = pose_dtw(pairs)
        fast = np.array([fast_dtw(*pair).cost for pair in pairs]) / list(map(len, references)) / ROOT_JOINTS
    found = {"dtw": exact, "fastdtw": fast}
    return {name: np.column_stack([MILLIMETRES * metres, np.ones(len(pairs))]) for name, metres in found.items()}


class _Measured(NamedTuple):
    """What can be measured of a clip alone."""

    seconds: float
    angles: np.ndarray
    speeds: np.ndarray
    tallies: dict[str, Sequence[float]]


def _measured(clip: Clip, timed: Clip, limits: Limits) -> _Measured:
    """The body is judged as it was made, and its motion as `timed` to the reference's frame rate."""
    audited = audit(replace(clip, lengths=None), limits)
    tallies: dict[str, Sequence[float]] = {
        "jerk": _summed(change(timed.joints, 3) * timed.fps**3),
        "broken": (100 * audited.violations.any(axis=1).sum(), len(clip)),  # angles alone, as in the papers
        "overlaps": (100 * audited.excess[:, OVERLAPS].any(axis=1).sum(), len(clip)),
        "drift": (100 * audited.mean_bone_error * len(clip), len(clip)),
        "violations": [*np.count_nonzero(audited.violations, axis=0), len(clip)],
    }
    return _Measured(clip.seconds, audited.angles, raised_hand_motion(timed), tallies)


def _against(clip: Clip, own: _Measured, reference: Clip, truth: _Measured) -> dict[str, Sequence[float]]:
    wrists, fingers = np.hstack([own.speeds, truth.speeds])
    return own.tallies | {
        "mpjpe": _summed(MILLIMETRES * joint_errors(clip.joints, reference)),
        "mpjae": _summed(angle_errors(own.angles, truth.angles, reference.observed)),
        "face": _summed(100 * face_errors(clip, reference)),
        "head": _summed(head_errors(clip, reference)),
        "wrist_motion": wrists,
        "finger_motion": fingers,
        "duration": (own.seconds, truth.seconds),
    }


def reads_text(recogniser: "Recogniser", references: Sequence[Clip]) -> bool:
    return bool(recogniser.config.words) and all(clip.text for clip in references)


def reading_tallies(readings: Sequence["Reading"], references: Sequence[Clip], with_text: bool) -> Tallies:
    found = []
    for reading, reference in zip(readings, references, strict=True):
        parts = {"gloss": [language.gloss_words(glosses) for glosses in (reading.glosses, reference.glosses)]}
        if with_text:
            parts["text"] = [language.words_of(text) for text in (reading.text, reference.text)]
        tallies = {"wer": language.edit_counts(reading.glosses, reference.glosses) * [100, 1]}
        for of, words in parts.items():
            tallies |= {
                f"{of}_bleu": language.bleu_counts(*words),
                f"{of}_rouge": np.array([language.rouge(*words), 1]),
            }
        found.append(tallies)
    return stacked(found)


def variety_tally(clips: Sequence[Clip], others: Sequence[Clip | None]) -> np.ndarray:
    """Between each clip and another performance of its sentence, where there is one."""
    pairs = zip(clips, others, strict=True)
    return np.array([_summed(MILLIMETRES * joint_errors(b.joints, a)) if b else (0, 0) for a, b in pairs])


def _summed(values: np.ndarray) -> tuple[float, int]:
    return float(values.sum(dtype=float)), values.size
