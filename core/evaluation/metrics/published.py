"""What Sign-IDD's and SLRTP's evaluators compute. Joints are in the source's own axes and units."""

import numpy as np
from scipy.spatial.distance import cdist

from signstudio.core.body.skeleton import NECK, PARENTS, WRISTS
from signstudio.core.evaluation.metrics.dtw import exact_dtw
from signstudio.core.evaluation.metrics.fast_dtw import fast_dtw
from signstudio.core.evaluation.metrics.motion import change


def sign_idd_dtw(joints: np.ndarray, reference: np.ndarray) -> float:
    """Exact, with an L1 cost over all 150 values, per reference frame. Progressive Transformers' too."""
    return float(exact_dtw([(joints, reference)], lambda a, b: cdist(a, b, "cityblock"))[0])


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


def slrtp_dtw_mje(joints: np.ndarray, reference: np.ndarray) -> float:
    """The mean joint distance along FastDTW's path."""
    mine, theirs = fast_dtw([(joints, reference)])[0].path.T
    return float(np.linalg.norm(joints[mine] - reference[theirs], axis=-1).mean())


def slrtp_total_distance(joints: np.ndarray, reference: np.ndarray) -> float:
    """How far the wrists travel, over how far the reference's do."""
    return float(change(joints[:, WRISTS]).sum() / max(change(reference[:, WRISTS]).sum(), 1e-9))


FORMULAS = sign_idd_dtw, sign_idd_mpjpe, sign_idd_mpjae, slrtp_dtw_mje, slrtp_total_distance
