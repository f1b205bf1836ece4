"""A first guess at a hand's true depth, from its outline and whatever flattened depth the tracker gave."""

from functools import cache

import numpy as np
from safetensors.numpy import load_file

from signstudio import resources
from signstudio.core.body.skeleton import HAND_PARENTS

TRACKED_DEPTH = 0.45  # the share of a hand's depth that MediaPipe reports


def with_true_depth(hands: np.ndarray) -> np.ndarray:
    """(frames, 21, 3) right hands with z from a small network. A z of zero throughout means that there is none."""
    values, size = hand_features(hands)
    *hidden, (weight, bias) = _network()
    for hidden_weight, hidden_bias in hidden:
        values = np.maximum(values @ hidden_weight.T + hidden_bias, 0)
    bone_depths = (values @ weight.T + bias) * size[:, None]
    depth = bone_depths.reshape(-1, 5, 4).cumsum(axis=2).reshape(-1, 20)
    return np.dstack([hands[..., :2], np.pad(depth, ((0, 0), (1, 0)))])


def with_usual_depth_scale(hands: np.ndarray) -> np.ndarray:
    """Hands whose z is in an unknown unit, scaled to be as deep as a tracker's usually are."""
    depth = hands[..., 2] - hands[:, :1, 2]
    from_outline = with_true_depth(hands * [1, 1, 0])[..., 2]
    scale = TRACKED_DEPTH * np.linalg.norm(from_outline) / max(float(np.linalg.norm(depth)), 1e-12)
    return np.dstack([hands[..., :2], depth * scale])


def hand_features(hands: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The network's (frames, 60) inputs, and their unit: how far each hand's points spread in the picture."""
    size = np.sqrt(hands[..., :2].var(axis=1).sum(axis=-1)).clip(1e-6)
    bones = (hands - hands[:, HAND_PARENTS])[:, 1:] / size[:, None, None]
    return bones.reshape(-1, 60).astype(np.float32), size


@cache
def _network() -> list[tuple[np.ndarray, np.ndarray]]:
    tensors = {name: t.astype(np.float32) for name, t in load_file(resources.MODELS / "hand-depth.safetensors").items()}
    return [(tensors[f"{layer}.weight"], tensors[f"{layer}.bias"]) for layer in range(0, len(tensors), 2)]
