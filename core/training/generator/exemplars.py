"""What the sign encoder is shown of a gloss: its one recording, or what several have in common."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signstudio.core.body.skeleton import COORDINATES, ELBOWS, JOINTS, SIDES, WRISTS
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import cut
from signstudio.core.clip.rest import RAISED, wrist_heights
from signstudio.core.evaluation.metrics.dtw import best_warps, distances
from signstudio.core.models.generator.expression import tracks_seen
from signstudio.core.support.timing import sample
from signstudio.core.training.batches.examples import body_of, poses_of, trust_of

LEAST_TEMPO_SPREAD = 0.14  # deviation of the log of a sign's length; one take shows none
MOST_TAKES = 24  # that are compared; the work grows with their square
KEPT = 0.8  # share of the takes that are averaged. The others may be other variants of the word
ELBOW_WEIGHT, FINGER_WEIGHT, DEPTH_WEIGHT = 0.4, 0.6, 0.3
MOST_GAIN = 1.25  # by which an averaged movement is enlarged
LOST_HAND = 1.0  # how much farther from the others a take counts if its hands were never seen


class Exemplar(NamedTuple):
    poses: np.ndarray  # (samples, channels), with detached hands
    log_frames: tuple[float, float]  # the mean and deviation of the log of its length
    tracks: np.ndarray  # (2,): whether it has a head, and a face
    takes: int


def exemplar_of(takes: Sequence[Clip], samples: int) -> Exemplar:
    """Each take has one span, and all are on one body at one frame rate."""
    signs = [cut(take, take.spans[0].start, take.spans[0].end) for take in takes[:MOST_TAKES]]
    poses = np.array([_sampled(poses_of(sign), samples) for sign in signs])
    chosen = [0]
    if len(signs) > 1:
        trust = np.array([_sampled(trust_of(sign), samples) for sign in signs])
        raised = np.array([_sampled(wrist_heights(sign.joints), samples) > RAISED for sign in signs])
        poses[0], chosen = _common_form(poses, trust, raised)
    lengths = np.log([len(signs[place]) for place in chosen])
    tracks = np.any([tracks_seen(signs[place]).any(axis=0) for place in chosen], axis=0)
    return Exemplar(
        poses[0], (float(lengths.mean()), max(float(lengths.std()), LEAST_TEMPO_SPREAD)), tracks, len(takes)
    )


def _sampled(values: np.ndarray, samples: int) -> np.ndarray:
    """At even phases from 0 to 1, where a frame's phase is that of its middle."""
    return sample(values, np.linspace(0, len(values), samples) - 0.5)


def _common_form(poses: np.ndarray, trust: np.ndarray, raised: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """The most typical take, averaged with those most like it once each is aligned to it. Also says which those are."""
    count, looks = len(poses), _looks(poses, raised)
    warps = best_warps([distances(a, b) for a in looks for b in looks])
    apart = np.reshape([warp.cost for warp in warps], (count, count))
    kept = max(2, round(KEPT * count))
    lost = 1 - np.array([_hands_seen(*take) for take in zip(trust, raised, strict=True)])
    typical = int(((np.sort(apart, axis=1)[:, :kept].mean(axis=1) + 1e-6) * (1 + LOST_HAND * lost)).argmin())
    chosen = np.argsort(apart[typical])[:kept].tolist()

    total, weight = np.zeros_like(poses[0]), np.zeros_like(poses[0])
    for place in chosen:
        moments, matched = warps[typical * count + place].path.T
        share = (trust[place, matched] + 1e-4) / np.bincount(moments)[moments, None]
        np.add.at(total, moments, poses[place, matched] * share)
        np.add.at(weight, moments, share)
    return _as_lively(total / weight, poses[chosen]), chosen


def _as_lively(average: np.ndarray, takes: np.ndarray) -> np.ndarray:
    """Averaging shrinks a movement, so the arms' is enlarged until the wrists travel as far as in the usual take."""

    def travel(poses: np.ndarray) -> float:
        return float(np.linalg.norm(np.diff(body_of(poses)[:, WRISTS, :2], axis=0), axis=-1).sum())

    gain = np.clip(np.median([travel(take) for take in takes]) / (travel(average) + 1e-6), 1, MOST_GAIN)
    arms = body_of(average)[:, WRISTS + ELBOWS]
    body_of(average)[:, WRISTS + ELBOWS] = arms + (gain - 1) * (arms - np.median(arms, axis=0))
    return average


def _looks(poses: np.ndarray, raised: np.ndarray) -> np.ndarray:
    """(takes, samples, features) in which takes are compared: the arms, and the fingers of raised hands."""
    weights = np.zeros((*poses.shape[:2], JOINTS, 1))
    weights[:, :, WRISTS], weights[:, :, ELBOWS] = 1, ELBOW_WEIGHT
    for place, side in enumerate(SIDES):
        weights[:, :, side.hand] = FINGER_WEIGHT * raised[:, :, place, None, None]
    return (body_of(poses) * weights * [1, 1, DEPTH_WEIGHT]).reshape(*poses.shape[:2], COORDINATES)


def _hands_seen(trust: np.ndarray, raised: np.ndarray) -> float:
    seen = body_of(trust)[:, [side.root for side in SIDES]].mean(axis=-1)
    return float((seen * raised).sum() / max(raised.sum(), 1))
