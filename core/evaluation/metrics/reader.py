"""Reads an isolated sign as the label of the nearest recording. Its settings are fixed; nothing here is tuned."""

from collections.abc import Iterable

import numpy as np

from signstudio.core.body.skeleton import ELBOWS, NECK, SIDES, WRISTS
from signstudio.core.clip.rest import RAISED, raised_range, shoulder_width, wrist_heights
from signstudio.core.evaluation.metrics.dtw import distances, warp_totals
from signstudio.core.support.timing import resample

FRAMES = 20
ELBOW_WEIGHT, FINGER_WEIGHT = 0.4, 0.7


def describe(joints: np.ndarray) -> np.ndarray:
    """(FRAMES, features): x and y of wrists, elbows and raised hands' fingers, in shoulder widths, rest trimmed."""
    flat = (joints - joints[:, [NECK]])[..., :2] / shoulder_width(joints)
    raised = wrist_heights(joints) > RAISED
    parts = [flat[:, WRISTS], ELBOW_WEIGHT * flat[:, ELBOWS]]
    for side, up in zip(SIDES, raised.T, strict=True):
        parts.append(FINGER_WEIGHT * (flat[:, side.hand] - flat[:, [side.root]])[:, 1:] * up[:, None, None])
    start, end = raised_range(joints)
    return resample(np.concatenate(parts, axis=1)[start:end].reshape(end - start, -1), FRAMES)


class Reader:
    """A nearest-neighbour reader over (label, joints) recordings."""

    def __init__(self, recordings: Iterable[tuple[str, np.ndarray]]) -> None:
        self.labels, described = zip(*((label, describe(joints)) for label, joints in recordings), strict=True)
        self._gallery = np.stack(described, axis=1).reshape(FRAMES * len(described), -1)

    def read(self, joints: np.ndarray) -> str:
        costs = distances(describe(joints), self._gallery).reshape(FRAMES, FRAMES, -1)
        return self.labels[int(warp_totals(costs)[-1, -1].argmin())]
