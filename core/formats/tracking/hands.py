"""Puts each tracked hand on the right arm, and fills the frames where it was lost."""

import numpy as np

from signstudio.core.body.forearms import to_forearm
from signstudio.core.body.skeleton import HAND_PARENTS, LEFT, RELAXED_HAND, RIGHT, ROOTS, SIDES, WRISTS, Side
from signstudio.core.body.vectors import unit
from signstudio.core.support.timing import fill_gaps

STRAY = 0.2  # metres from its wrist beyond which a hand is a false detection
HABIT = 0.03  # metres in favour of the clip's usual labelling; it decides when the wrists are close together


def assign_hands(points: np.ndarray, notes: list[str]) -> np.ndarray:
    """Give each hand to the nearest wrist, and drop hands that are incomplete or near neither."""
    points = points.copy()
    for side in SIDES:
        points[~np.isfinite(points[:, side.hand]).all(axis=(1, 2)), side.hand] = np.nan
    roots, wrists = points[:, ROOTS, :2], points[:, WRISTS, :2]
    gain = np.nansum(np.linalg.norm(roots - wrists, axis=-1) - np.linalg.norm(roots - wrists[:, ::-1], axis=-1), axis=1)
    swap = gain + HABIT * np.sign(np.sign(gain).sum()) > 0
    swap &= np.isfinite(roots).any(axis=(1, 2))
    if swap.any():
        points[swap, LEFT.hand], points[swap, RIGHT.hand] = points[swap, RIGHT.hand], points[swap, LEFT.hand]
        notes.append(f"The hands were on the wrong arms in {swap.sum()} of {len(swap)} frames and were swapped.")
    for side in SIDES:
        apart = np.linalg.norm(points[:, side.root, :2] - points[:, side.wrist, :2], axis=-1)
        points[apart > STRAY, side.hand] = np.nan
        lost = np.isnan(points[:, side.wrist, 0])
        points[lost, side.wrist] = points[lost, side.root]
    return points


def fill_hand(hand: np.ndarray, seen: np.ndarray, forearm: np.ndarray, side: Side, relaxed: bool = False) -> np.ndarray:
    """Complete a (frames, 21, 3) wrist-relative hand. Filled frames turn with the forearm and keep their size.

    Their shape is interpolated between the frames that were seen, or is a relaxed hand if asked or if none was.
    """
    if seen.all():
        return hand
    if seen.any() and not relaxed:
        local = to_forearm(hand.T, forearm.T).T
        bones = local - local[:, HAND_PARENTS]
        lengths = fill_gaps(np.linalg.norm(bones, axis=-1, keepdims=True), seen)
        bones = unit(fill_gaps(bones, seen).T).T * lengths
        local[:, 0] = 0
        local[:, 1:] = bones[:, 1:].reshape(-1, 5, 4, 3).cumsum(axis=2).reshape(-1, 20, 3)
    else:
        local = np.broadcast_to(RELAXED_HAND * [-side.sign, 1, 1], hand.shape)
    return np.where(seen[:, None, None], hand, to_forearm(local.T, forearm.T, back=True).T)
