"""Finds the smallest move that is smooth in time and widens each gap by what it needs.

With J the effects and K a kernel over time, it minimises x' inv(K) x subject to J x >= needs. The answer is
x = K J' f, for forces f >= 0, which accelerated projected gradient steps on the dual problem approach.
"""

import numpy as np

from signstudio.core.body.vectors import norm
from signstudio.core.refiner.contact.moves import MOVERS, Effects

STEPS = 12
LONGEST = 0.06  # metres in one move, within which its effects are still nearly linear
GIVE = 1e-3  # keeps the force finite on a gap that no move can widen
SLACK_WEIGHT = 0.001  # metres of need that a gap with none counts for, in sharing out the steps


def time_kernel(frames: np.ndarray, reach: float) -> np.ndarray:
    """How much each of these frames follows each other one: Wendland's bell, which is 0 from `reach` frames on."""
    distance = np.minimum(np.arange(frames[-1] - frames[0] + 1, dtype=np.float32) / np.float32(reach), 1)
    bell = (1 - distance) ** 3 * (1 + 3 * distance)
    return bell.take(np.abs(frames[:, None] - frames))


def smallest_move(effects: Effects, frames: np.ndarray, needs: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """(3, MOVERS, frames). Each gap has a frame and a need in metres, which is negative if it may narrow."""
    rates, count = effects.rates.reshape(-1, len(needs)), len(kernel)
    cells = effects.movers * count + frames
    slots = (cells + MOVERS * count * np.arange(3)[:, None, None]).reshape(rates.shape)

    def spread(pushes: np.ndarray, places: np.ndarray, rows: int) -> np.ndarray:
        summed = np.bincount(places.ravel(), pushes.ravel(), rows * count)
        return summed.astype(np.float32).reshape(rows, count) @ kernel

    def widening(rates: np.ndarray, move: np.ndarray, places: np.ndarray) -> np.ndarray:
        return np.einsum("mn,mn->n", rates, move.take(places))

    # Steps of this size cannot overshoot, even if every force that shares a mover pushes the same way.
    sizes, weights = norm(effects.rates), np.maximum(needs, SLACK_WEIGHT)
    step = weights / (widening(sizes, spread(sizes * weights, cells, MOVERS), cells) + GIVE * weights)

    forces = ahead = np.maximum(step * needs, 0)
    for done in range(1, STEPS):
        shortfall = needs - widening(rates, spread(rates * ahead, slots, 3 * MOVERS), slots)
        forces, before = np.maximum(ahead + step * shortfall, 0), forces
        ahead = forces + done / (done + 3) * (forces - before)
    move = spread(rates * forces, slots, 3 * MOVERS).reshape(3, MOVERS, count)
    return move * np.minimum(LONGEST / norm(move), 1)
