"""Decides whether a hand that lies over the head or the chest in the picture touches it, or is only in front of it.

No clue settles that alone, so each adds to the log odds of a touch. A touch lingers, faces the body and leans towards
it, is made with a forearm that does not reach far forward, and is seldom made by two hands that work on each other.
"""

from typing import NamedTuple

import numpy as np

from signstudio.core.body.skeleton import LEFT, NOSE, RIGHT, WRISTS, Side
from signstudio.core.body.vectors import unit
from signstudio.core.formats.tracking.nearness import NEAR, Approach
from signstudio.core.support.timing import runs

SLOW = 0.4  # metres a second; a hand that moves faster in the picture is only passing
USUAL_STAY, LONGEST_STAY = 0.25, 0.6  # seconds
MIDDLE_OF_HEAD = (0.0, 0.03, -0.09)  # from the nose
LEAVING = 0.035  # metres by which a hand draws back from its nearest before it is taken to have let go


class Visit(NamedTuple):
    """What a hand does while it is slow over a part of the body."""

    frames: np.ndarray
    stay: float  # log of how long, against the usual
    gap: float  # metres, at the nearest
    aside: float  # metres outside the part's outline, at the nearest
    facing_head: float  # 1 with the palm to the middle of the head, -1 with it away
    facing_back: float  # 1 with the palm or the index finger towards the signer, -1 with both away
    leaning_away: float  # 1 if the hand points straight away from the signer, -1 if straight at them
    mirrored: float  # 1 if each hand is the other's mirror image
    busy: float  # 1 if the other hand is against it, less if that is only raised, 0 if it rests or mirrors this one
    ahead: float  # metres from the nose forward to the wrist
    high: float  # 1 if it reaches the height of the nose, 0 if only that of the chin


def head_odds(visit: Visit) -> float:
    side_by_side = visit.mirrored * max(visit.facing_back, 0) * (1 - visit.high)  # both hands brought to the chin
    manner = 1.7 * visit.stay + 0.9 * visit.facing_head - 8 * max(visit.leaning_away - 0.2, 0)
    other_hand = (2.6 * side_by_side - 2.2) * visit.busy
    place = 0.7 * visit.high - 15 * (visit.ahead - 0.14) - 50 * visit.aside * (1 - visit.high)
    return -0.3 + manner + other_hand + place


def chest_odds(visit: Visit) -> float:
    leaning = float(np.interp(visit.leaning_away, [-0.4, 0, 1], [1.6, 0, -1]))
    manner = 0.8 * visit.stay + 2 * visit.facing_back + leaning - 2.2 * visit.busy
    return -1.2 + manner - 35 * (visit.gap - 0.04) - 100 * visit.aside


def odds_against(visit: Visit, depth_trust: float) -> float:
    """Where the tracker's own depth has proved sound, a plain gap is believed."""
    return depth_trust * 40 * max(visit.gap - 0.04, 0)


def visits(joints: np.ndarray, side: Side, approach: Approach, fps: float) -> list[Visit]:
    speed = tip_speed(joints[:, side.hand], fps)
    around = np.pad(speed, 1, mode="edge")
    bounces = (speed <= np.minimum(around[:-2], around[2:])) & (speed < 2 * SLOW)
    slow = (np.flatnonzero(((speed < SLOW) | bounces)[run]) + run.start for run in runs(approach.aside < NEAR))
    return [_visit(joints, side, approach, frames, fps) for frames in slow if len(frames)]


def touching_frames(visit: Visit, approach: Approach) -> np.ndarray:
    """Those in which the hand is about as near as it comes, since a hand may draw straight back unseen."""
    return visit.frames[approach.gap[visit.frames] < max(visit.gap, 0) + LEAVING]


def tip_speed(hand: np.ndarray, fps: float) -> np.ndarray:
    """Of the slowest fingertip in the picture, since a hand may turn about the point where it touches."""
    tips = np.pad(hand[:, 4::4, :2], ((1, 1), (0, 0), (0, 0)), mode="edge")
    return np.linalg.norm(tips[2:] - tips[:-2], axis=-1).min(axis=1) * fps / 2


def mirrored(joints: np.ndarray) -> np.ndarray:
    """From 0 to 1 in each frame: how nearly each hand is the other's mirror image."""
    right, left = joints[:, RIGHT.hand, :2], joints[:, LEFT.hand, :2] * [-1, 1]
    offsets = right - left
    offsets[..., 0] -= 0.7 * offsets[..., 0].mean(axis=1, keepdims=True)  # the sign may be made off centre
    return np.interp(np.linalg.norm(offsets, axis=-1).mean(axis=1), [0.03, 0.07], [1, 0])


def _visit(joints: np.ndarray, side: Side, approach: Approach, frames: np.ndarray, fps: float) -> Visit:
    poses = joints[frames]
    root, index, little = poses[:, side.root], poses[:, side.finger("index")], poses[:, side.finger("little")]
    palm = _unit(np.cross(index - root, little - root) * -side.sign)
    pointing = _unit(poses[:, side.finger("index", 3)] - index)
    tips = poses[:, side.hand][:, 4::4] - root[:, None]
    farthest_tip = tips[np.arange(len(tips)), np.linalg.norm(tips, axis=-1).argmax(axis=1)]
    if_touching = (index + little) / 2 - approach.gap[frames, None] * [0, 0, 1]
    to_head = _unit(poses[:, NOSE] + MIDDLE_OF_HEAD - if_touching)
    top = (poses[:, side.hand, 1].max(axis=1) - poses[:, NOSE, 1]).max()
    return Visit(
        frames,
        stay=float(np.log(min(len(frames) / fps, LONGEST_STAY) / USUAL_STAY)),
        gap=float(approach.gap[frames].min()),
        aside=max(float(approach.aside[frames].min()), 0),
        facing_head=float(np.median((palm * to_head).sum(axis=1))),
        facing_back=float(np.median(-np.minimum(palm[:, 2], pointing[:, 2]))),
        leaning_away=float(np.median(_unit(farthest_tip)[:, 2])),
        mirrored=float(np.median(mirrored(poses))),
        busy=_busy(poses),
        ahead=float(np.median(poses[:, side.wrist, 2] - poses[:, NOSE, 2])),
        high=float(np.interp(top, [-0.05, 0.01], [0, 1])),
    )


def _busy(poses: np.ndarray) -> float:
    between = np.linalg.norm(poses[:, RIGHT.hand, None, :2] - poses[:, None, LEFT.hand, :2], axis=-1).min(axis=(1, 2))
    heights = poses[:, WRISTS, 1]
    both_raised = np.interp(heights.min(axis=1), [-0.35, -0.25], [0, 1])
    unlike = np.interp(np.ptp(heights, axis=1), [0.03, 0.08], [0, 1])
    return float(np.median(np.maximum(np.interp(between, [0.04, 0.12], [1, 0]), 0.5 * both_raised * unlike)))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors.T).T
