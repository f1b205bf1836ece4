"""What Sign-IDD's and SLRTP's evaluators compute, on (frames, points, 3) numbers as a file has them."""

import numpy as np
from scipy.spatial.distance import cdist

from signstudio.core.body.skeleton import JOINTS, NECK, PARENTS, WRISTS
from signstudio.core.evaluation.metrics.dtw import exact_dtw
from signstudio.core.evaluation.metrics.fast_dtw import fast_dtw
from signstudio.core.evaluation.metrics.motion import change

SLRTP_WRISTS = [2, 5]  # among its 178 points


def sign_idd_dtw(joints: np.ndarray, reference: np.ndarray) -> float:
    """Exact, with an L1 cost over all 150 values, per reference frame. They stop short of each clip's last frame."""
    pair = joints[: max(len(joints) - 1, 1)], reference[: max(len(reference) - 1, 1)]
    return float(exact_dtw([pair], lambda a, b: cdist(a, b, "cityblock"))[0])


def sign_idd_mpjpe(joints: np.ndarray, reference: np.ndarray) -> float:
    """The joint error after each frame is moved, turned and scaled to fit. It is summed over sentences."""
    a, b = (x[: min(len(joints), len(reference))] for x in (joints, reference))
    a, b = a - a.mean(axis=1, keepdims=True), b - b.mean(axis=1, keepdims=True)
    left, sizes, right = np.linalg.svd(a.transpose(0, 2, 1) @ b)
    flips = np.sign(np.linalg.det(left @ right))  # a turn, never a reflection
    left[:, :, -1] *= flips[:, None]
    sizes[:, -1] *= flips
    scale = sizes.sum(axis=1) / np.maximum(np.square(a).sum(axis=(1, 2)), 1e-12)
    return float(np.linalg.norm(scale[:, None, None] * a @ left @ right - b, axis=-1).mean())


def sign_idd_mpjae(joints: np.ndarray, reference: np.ndarray) -> float:
    """Degrees between the two clips' angles of each bone to the x axis. These are not joint angles."""
    angles = []
    for clip in (joints, reference):
        bones = np.delete(clip - clip[:, PARENTS], NECK, axis=1)[: min(len(joints), len(reference))]
        angles.append(np.degrees(np.arctan2(np.linalg.norm(bones[..., 1:], axis=-1), bones[..., 0])))
    return float(np.abs(angles[0] - angles[1]).mean())


def slrtp_path_errors(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Each point's distance at each step of FastDTW's path. DTW-MJE is their mean, pooled over all sentences."""
    own, theirs = fast_dtw(points, reference).path.T
    return np.linalg.norm(points[own] - reference[theirs], axis=-1)


def wrist_travel(points: np.ndarray) -> np.ndarray:
    """The length of each wrist's path."""
    return change(points[:, WRISTS if points.shape[1] == JOINTS else SLRTP_WRISTS]).sum(axis=0)


def slrtp_total_distance(travel: np.ndarray) -> float:
    """From the `wrist_travel` of all predictions and then of all references: the mean of the two wrists' ratios."""
    made, real = travel[:2], travel[2:]
    return float(np.mean(made / real)) if real.all() else np.nan
