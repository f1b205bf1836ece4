"""Samples the curves of a glTF animation at a steady rate."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.formats.rigs.rig import product
from signstudio.core.support.errors import InputError
from signstudio.core.support.gltf import Gltf
from signstudio.core.support.timing import sample, smoothstep

UNEVEN_KEYS_FPS = 30.0
FEWEST_KEYS, SMOOTH_FPS = 13, 24  # a second: keys further apart than the first are sampled at least at the second
ON_A_KEY = 0.005  # share of the way to the next key that is put down to the rounding of times
MAX_POSES = 20_000_000  # frames times animated channels


class Curve(NamedTuple):
    keys: np.ndarray  # seconds
    sampler: dict[str, Any]


def sampling_rate(keys: np.ndarray, notes: list[str], keys_are_frames: bool) -> float:
    """Frames a second: that of the keys, if they are evenly spaced and near enough to each other."""
    steps = np.diff(keys)
    if len(steps) and steps.min() > 0:
        multiples = steps / steps.min()  # exporters drop the keys that change nothing
        if np.abs(multiples - multiples.round()).max() < 0.05:
            rate = float(f"{multiples.round().sum() / steps.sum():.5g}")
            if rate >= FEWEST_KEYS or keys_are_frames:
                return rate
            # Straight lines between far poses would shorten the limbs, where the rig's own curves turn them.
            rate *= math.ceil(SMOOTH_FPS / rate)
            notes.append(f"Its keys are far apart, so it was sampled at {rate:g} fps.")
            return rate
    notes.append(f"Its keys are not evenly spaced frames, so it was sampled at {UNEVEN_KEYS_FPS:g} fps.")
    return UNEVEN_KEYS_FPS


def sampled(gltf: Gltf, curve: Curve, part: str, times: np.ndarray) -> np.ndarray:
    values, method = gltf.values(curve.sampler["output"]), curve.sampler.get("interpolation")
    if part == "weights":  # a key has one for each morph target
        values = values.reshape(len(curve.keys) * (3 if method == "CUBICSPLINE" else 1), -1)
        if len(times) * values.shape[1] > MAX_POSES:
            raise InputError(f"its morph targets have more than the {MAX_POSES:,} weights that are read")
    return _interpolate(curve.keys, values.astype(float), method, part, times)


def _interpolate(keys: np.ndarray, values: np.ndarray, method: str | None, part: str, times: np.ndarray) -> np.ndarray:
    if len(values) != len(keys) * (3 if method == "CUBICSPLINE" else 1) or (np.diff(keys) < 0).any():
        raise InputError("its keys are out of order, or do not match their values in number")
    at = np.interp(times, keys, np.arange(len(keys)))
    before, share = at.astype(int), (at % 1)[:, None]
    after = np.minimum(before + 1, len(keys) - 1)
    if method == "STEP":
        return values[(at + 1e-3).astype(int)]
    if method == "CUBICSPLINE":
        arriving, value, leaving = values[::3], values[1::3], values[2::3]
        bow = share * (1 - share) * ((1 - share) * leaving[before] - share * arriving[after])
        eased = sample(value, before + smoothstep(0, 1, share[:, 0]))
        return eased + (keys[after] - keys[before])[:, None] * bow
    if np.abs(at - at.round()).max() < ON_A_KEY:
        return values[at.round().astype(int)]
    if part != "rotation":
        return sample(values, at)
    first, second = Rotation.from_quat(values[before]), Rotation.from_quat(values[after])
    whole_turn = product(first.inv(), second).as_rotvec()
    return product(first, Rotation.from_rotvec(whole_turn * share)).as_quat()
