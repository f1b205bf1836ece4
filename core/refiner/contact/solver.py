"""Finds the smallest move that is smooth in time and widens each gap by what it needs.

With J the effects and K a kernel over time, it minimises x' inv(K) x subject to J x >= needs. The answer is
x = K J' f, for forces f >= 0, which accelerated projected gradient steps on the dual problem approach.
"""

import numpy as np

from signstudio.core.body.vectors import dot, norm
from signstudio.core.refiner.contact.moves import MOVERS, Effects

STEPS = 14
LONGEST = 0.06  # metres in one move, within which its effects are still nearly linear
GIVE = 1e-3  # keeps the force finite on a gap that no move can widen


def time_kernel(frames: np.ndarray, reach: float) -> np.ndarray:
    """How much each of these frames follows each other one: Wendland's bell, which is 0 from `reach` frames on."""
    distance = np.minimum(np.arange(frames[-1] - frames[0] + 1, dtype=np.float32) / np.float32(reach), 1)
    bell = (1 - distance) ** 3 * (1 + 3 * distance)
    return bell.take(np.abs(frames[:, None] - frames))


def faded(frames: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """For every frame, a share that is 1 in these frames and fades out around them."""
    return kernel[frames].max(axis=0, initial=0)


def smallest_move(effects: Effects, frames: np.ndarray, needs: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """(3, MOVERS, frames). Each gap has a frame and a need in metres, which is negative if it may narrow."""
    rates, count = effects.rates.reshape(-1, len(needs)), len(kernel)
    cells = effects.movers * count + frames  # in a flat (MOVERS, frames) array
    slots = (cells + MOVERS * count * np.arange(3)[:, None, None]).reshape(rates.shape)  # in a flat move

    def spread(pushes: np.ndarray, places: np.ndarray, rows: int) -> np.ndarray:
        summed = np.bincount(places.ravel(), pushes.ravel(), rows * count)
        return summed.astype(np.float32).reshape(rows, count) @ kernel

    # Steps of this size cannot overshoot, even if every force that shares a mover pushes the same way.
    sizes = norm(effects.rates)
    step = 1 / (dot(sizes, spread(sizes, cells, MOVERS).take(cells)) + GIVE)

    forces = ahead = np.maximum(step * needs, 0)
    for done in range(1, STEPS):
        widening = dot(rates, spread(rates * ahead, slots, 3 * MOVERS).take(slots))
        forces, before = np.maximum(ahead + step * (needs - widening), 0), forces
        ahead = forces + done / (done + 3) * (forces - before)
    move = spread(rates * forces, slots, 3 * MOVERS).reshape(3, MOVERS, count)
    return move * np.minimum(LONGEST / norm(move), 1)
