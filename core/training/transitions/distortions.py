"""Random changes to (arms, frames, joints, 3) examples, so that the network learns more than its recordings."""

import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.models.transitions.arm_network import BODY


def another_signer(arms: np.ndarray, amount: float, rng: np.random.Generator) -> np.ndarray:
    """A slightly stretched body, with its hand turned, resized, reshaped and elsewhere."""
    count = len(arms)
    warp = np.eye(3) + rng.normal(0, 0.06 * amount, (count, 3, 3))
    hand = warp @ _turns(count, 0.15 * amount, rng) * np.exp(rng.normal(0, 0.12 * amount, (count, 1, 1)))
    arms = np.concatenate([_mapped(arms[:, :, :BODY], warp), _mapped(arms[:, :, BODY:], hand)], axis=2)
    arms[:, :, 1:3] += rng.normal(0, 0.02 * amount, (count, 1, 2, 3))
    arms[:, :, BODY + 1 :] += rng.normal(0, 0.003 * amount, (count, 1, 20, 3))
    return arms


def another_world(arms: np.ndarray, times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Signs that no recording shows, from a worse tracker. On these the network learns to fall back on smoothness."""
    count, frames = arms.shape[:2]
    centre = arms.mean(axis=1, keepdims=True)
    moves = _mapped(arms - centre, _turns(count, 1.5, rng) * rng.uniform(0.4, 1, (count, 1, 1)))
    body = centre[:, :, :BODY] + moves[:, :, :BODY] + rng.normal(0, 0.04, (count, 1, BODY, 3))
    body[:, :, 3, 2] -= rng.uniform(0, 0.12, (count, 1))  # depth lifted from 2-D leaves the nose in the body's plane
    hand = _mapped(arms[:, :, BODY:], _turns(count, 0.8, rng) * rng.uniform(0.9, 1.4, (count, 1, 1)))
    waves = np.sin(times[..., None] * rng.uniform(0.12, 0.8, (count, 1, 4)) + rng.uniform(0, 7, (count, 1, 4)))
    wobble = waves @ rng.normal(0, 0.2, (count, 4, 3)) * rng.uniform(0.3, 1.3, (count, 1, 1))
    hand += np.cross(wobble[:, :, None], hand)  # fluent hands turn more often than the forearm accounts for
    hand[..., 2] *= rng.uniform(0.1, 1.2, (count, 1, 1))

    def jitter(most: float, joints: int) -> np.ndarray:
        size = rng.uniform(0, most, (count, 1, 1, 1)) * rng.lognormal(0, 0.7, (count, frames, 1, 1))  # with outliers
        return size * rng.standard_normal((count, frames, joints, 3), np.float32)

    body += jitter(0.004, BODY) * [1, 1, 3]
    hand += rng.normal(0, 0.015, (count, 1, 1, 3)) + jitter(0.008, 1) + jitter(0.008, 21)
    return np.concatenate([body, hand], axis=2, dtype=np.float32)


def _turns(count: int, radians: float, rng: np.random.Generator) -> np.ndarray:
    return Rotation.from_rotvec(rng.normal(0, radians, (count, 3))).as_matrix() if count else np.zeros((0, 3, 3))


def _mapped(points: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    return points @ matrices[:, None].astype(np.float32)
