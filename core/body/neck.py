"""How far the neck lets the head turn."""

import numpy as np

from signstudio.core.body.head import head_angles, head_from_angles
from signstudio.core.body.shape import torso_axes

# Clinical ranges in degrees, for yaw, pitch and roll. Pitch is positive with the chin down.
TURN_RANGES = np.array([[-80, -60, -45], [80, 60, 45]], np.float32)
MARGIN = 0.01  # degrees kept inside each range, so that rounding to float32 cannot cross it


def neck_angles(joints: np.ndarray, head: np.ndarray) -> np.ndarray:
    """(frames, 3) degrees of yaw, pitch and roll, from where the torso faces."""
    turns, forward = np.degrees(head_angles(head)), torso_axes(joints)[:, 2]
    turns[:, 0] = (turns[:, 0] - np.degrees(np.arctan2(forward[:, 0], forward[:, 2])) + 180) % 360 - 180
    return turns


def limit_head(joints: np.ndarray, head: np.ndarray, gate: float = 1.0) -> np.ndarray:
    """The head, turned back by the `gate`'s share of the way into its ranges."""
    turns, (low, high) = neck_angles(joints, head), TURN_RANGES
    broken = ((turns < low) | (turns > high)).any(axis=1, keepdims=True)
    if not broken.any():
        return head
    correction = gate * np.radians(turns.clip(low + MARGIN, high - MARGIN) - turns)
    return np.where(broken, head_from_angles(*(head_angles(head) + correction).T), head)
