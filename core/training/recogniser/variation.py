"""Makes a recording look like another signer's, before another camera. Points are (frames, 50, 2)."""

import numpy as np

from signstudio.core.body.skeleton import ELBOWS, HAND_PARENTS, MIRRORED, NOSE, SIDES, WRISTS
from signstudio.core.support.timing import fill_gaps, resample, sample

_CHAINS = np.eye(21, dtype=np.float32)  # sums a hand's bones into its joints
for _joint in range(1, 21):
    _CHAINS[_joint] += _CHAINS[HAND_PARENTS[_joint]]


def warped_times(frames: int, amount: float, rng: np.random.Generator) -> np.ndarray:
    """The frames at which to replay a recording, at a tempo that drifts."""
    tempo = np.exp(amount * (rng.normal(0, 0.15) + resample(rng.normal(0, 0.2, frames // 10 + 2), 4 * frames)))
    times = np.cumsum(tempo) - tempo[0]
    return times[times <= frames - 1]


def varied(points: np.ndarray, times: np.ndarray, amount: float, mirror: float, rng: np.random.Generator) -> np.ndarray:
    def drift(deviation: float, *shape: int) -> np.ndarray:
        """Noise that changes about once a sign."""
        return resample(rng.normal(0, amount * deviation, (len(times) // 30 + 2, *shape)).astype("f"), len(times))

    points = sample(points, times)
    shapes = [points[:, side.hand] - points[:, [side.wrist]] for side in SIDES]
    reach = drift(0.06, 1, 2) + drift(0.03, 2, 2)
    points[:, WRISTS] += reach
    points[:, ELBOWS] += reach / 2 + drift(0.06, 2, 2)
    points[:, NOSE] += drift(0.04, 2) + reach[:, 0] / 2
    for side, shape in zip(SIDES, shapes, strict=True):
        bones = shape - shape[:, HAND_PARENTS]
        shape = _CHAINS @ (bones + drift(0.015, 21, 2)) + shape[:, :1]
        turn = drift(0.15)[:, None, None] * np.array([[0, 1], [-1, 0]], "f")
        shape = shape @ (np.eye(2, dtype="f") * (1 + drift(0.1, 1, 1)) + turn + drift(0.08, 2, 2))
        if rng.random() < 0.3 * amount and len(shape) > 4:  # the tracker loses the hand for a while
            middle, reach_of_loss = rng.integers(len(shape)), rng.integers(2, min(12, len(shape) // 2 + 1))
            shape = fill_gaps(shape, np.abs(np.arange(len(shape)) - middle) >= reach_of_loss)
        points[:, side.hand] = points[:, [side.wrist]] + shape
    points = points @ (np.eye(2) * rng.normal(1, 0.06 * amount) + rng.normal(0, 0.05 * amount, (2, 2))).astype("f")
    return points[:, MIRRORED] * np.array([-1, 1], "f") if rng.random() < mirror else points
