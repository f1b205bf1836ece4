"""Rebuilds the depth that trackers exaggerate or do not give."""

from functools import cache

import numpy as np
from safetensors.numpy import load_file

from signstudio import resources
from signstudio.core.body.skeleton import ELBOWS, NOSE, REST_POSE, SHOULDERS, WRISTS, Side
from signstudio.core.support.timing import smooth

UPPER_ARM, FOREARM = (0.28, 0.38), (0.27, 0.36)  # metres: the lengths that an arm may be taken to have
SLACK = 0.25  # share of a bone's length; rounds off the square root where noise would swing it most
CLEARANCE = 0.17  # metres from the spine that a wrist keeps when it is before the chest or face
STEADYING = 0.06  # seconds of blur
HAND_UNIT = 0.1  # metres; the scale that the hand network works in


def body_depth(body: np.ndarray, fps: float) -> np.ndarray:
    """z for (frames, 8, 2) joints. A bone of length L that looks l long reaches sqrt(L^2 - l^2) forward."""
    upper, upper_slack = _reach(body[:, ELBOWS] - body[:, SHOULDERS], UPPER_ARM)
    fore, _ = _reach(body[:, WRISTS] - body[:, ELBOWS], FOREARM)
    x, y = body[:, WRISTS].transpose(2, 0, 1)
    lifted, overhead = np.interp(y, [-0.55, -0.35], [0, 1]), np.interp(y, [0.18, 0.38], [0, 1])
    before_body = np.interp(np.abs(x), [0.15, 0.3], [1, 0]) * lifted * (1 - overhead)
    depth = np.zeros(body.shape[:2])
    depth[:, NOSE] = REST_POSE[NOSE, 2]
    # A hanging upper arm is upright with the forearm a little bent; a hand above the head is over it, not before it.
    depth[:, ELBOWS] = (upper - upper_slack) * lifted
    depth[:, WRISTS] = np.maximum(depth[:, ELBOWS] + fore * (1 - overhead), CLEARANCE * before_body)
    return smooth(depth, STEADYING, fps)


def _reach(bones: np.ndarray, plausible: tuple[float, float]) -> tuple[np.ndarray, float]:
    seen = np.linalg.norm(bones, axis=-1)
    length = np.clip(np.percentile(seen, 85), *plausible)
    slack = SLACK * length
    return np.sqrt(np.maximum(length**2 - seen**2, 0) + slack**2), slack


def hand_depth(outline: np.ndarray, side: Side) -> np.ndarray:
    """z for (frames, 21, 2) wrist-relative hands, from a small network trained on hands that have it."""
    *hidden, (weight, bias) = _hand_network()
    values = hand_features(outline, side)
    for hidden_weight, hidden_bias in hidden:
        values = np.maximum(values @ hidden_weight.T + hidden_bias, 0)
    return np.pad((values @ weight.T + bias) * HAND_UNIT, ((0, 0), (1, 0)))


def depth_scale(hands: np.ndarray, side: Side) -> float:
    """The factor that makes (frames, 21, 3) wrist-relative hands as deep as their outlines suggest."""
    return float(np.linalg.norm(hand_depth(hands[..., :2], side)) / max(float(np.linalg.norm(hands[..., 2])), 1e-12))


def hand_features(outline: np.ndarray, side: Side) -> np.ndarray:
    """(frames, 40) inputs of that network, which knows right hands only."""
    return (outline[:, 1:] * [-side.sign / HAND_UNIT, 1 / HAND_UNIT]).reshape(-1, 40).astype(np.float32)


@cache
def _hand_network() -> list[tuple[np.ndarray, np.ndarray]]:
    tensors = {name: t.astype(np.float32) for name, t in load_file(resources.MODELS / "hand-depth.safetensors").items()}
    return [(tensors[f"{layer}.weight"], tensors[f"{layer}.bias"]) for layer in range(0, len(tensors), 2)]
