"""Distances between a clip and its reference, and between two sets of poses. Joints are (frames, 50, 3)."""

import numpy as np

from signstudio.core.body.triplets import ENDS
from signstudio.core.clip.clip import Clip
from signstudio.core.support.timing import resample


def joint_errors(joints: np.ndarray, reference: Clip) -> np.ndarray:
    """Metres from each observed joint of the reference, once stretched to its length. MPJPE is their mean."""
    return np.linalg.norm(resample(joints, len(reference)) - reference.joints, axis=-1)[reference.observed]


def angle_errors(angles: np.ndarray, true_angles: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """Degrees from each of the reference's (frames, 43) angles that was observed, likewise. MPJAE is their mean."""
    errors = np.abs(resample(angles, len(true_angles)) - true_angles)[observed[:, ENDS]]
    return errors[np.isfinite(errors)]


def moments(joints: np.ndarray) -> np.ndarray:
    """(151, 151): the count of frames, their sum and the sum of their outer products. These add up over clips."""
    frames = np.column_stack([np.ones(len(joints)), joints.reshape(len(joints), -1)])
    return frames.T @ frames


def frechet_distance(a: np.ndarray, b: np.ndarray) -> float:
    """Between the Gaussians of two sets of `moments`, in square metres."""
    (mean_a, spread_a), (mean_b, spread_b) = _gaussian(a), _gaussian(b)
    # tr sqrt(A B) = tr sqrt(L' B L), where A = L L'. A trace of noise gives still joints a Cholesky factor.
    lower = np.linalg.cholesky(spread_a + 1e-12 * (1 + mean_a @ mean_a + spread_a.trace()) * np.eye(len(spread_a)))
    shared = np.sqrt(np.linalg.eigvalsh(lower.T @ spread_b @ lower).clip(0)).sum()
    return max(float(np.square(mean_a - mean_b).sum() + spread_a.trace() + spread_b.trace() - 2 * shared), 0.0)


def _gaussian(moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count, mean = moments[0, 0], moments[0, 1:] / moments[0, 0]
    return mean, (moments[1:, 1:] - count * np.outer(mean, mean)) / max(count - 1, 1)
