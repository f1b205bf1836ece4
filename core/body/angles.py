"""Measures the 43 angles of a pose."""

import math

import numpy as np
from array_api_compat import array_namespace

from signstudio.core.body.skeleton import FINGERS, PARENTS, SIDES
from signstudio.core.body.triplets import BASES, ENDS, HINGED, VERTICES
from signstudio.core.body.vectors import Array, angle_between, constant, cross, dot, to_columns, unit

# The eight fingers that are not thumbs, the right hand first.
_KNUCKLES = [side.finger(name) for side in SIDES for name in FINGERS[1:]]
_HANDEDNESS = [[-side.sign] for side in SIDES for _ in FINGERS[1:]]
_ROOTS = [PARENTS[joint] for joint in _KNUCKLES]
_INDEX, _LITTLE = [0] * 4 + [4] * 4, [3] * 4 + [7] * 4
_FINGER_OF_HINGE = [finger for finger in range(8) for _ in range(3)]
# A bone within 60 degrees of lying folded on its parent was curled too far, not bent back by over 120.
_FOLDED_SLOPE = math.tan(math.radians(60))


def hinge_axes(metacarpals: Array) -> Array:
    """The axis each finger curls about, from the eight unit wrist-to-knuckle directions; zero if the palm is a line."""
    palm = unit(cross(metacarpals[:, _INDEX], metacarpals[:, _LITTLE]), shortest=0.01)
    return unit(cross(metacarpals, palm * constant(_HANDEDNESS, palm)), shortest=0.01)


def towards_palm(bone: Array, hinge: Array) -> Array:
    """The direction in which a finger curls away from unit `bone`."""
    return unit(cross(hinge, bone), shortest=0.01)


def backward_bend(parent: Array, child: Array, palmar: Array) -> Array:
    """Radians by which unit bone `child` bends back from `parent`, or 0 if it does not."""
    xp = array_namespace(parent)
    back = -dot(child, palmar)
    onwards = dot(child, parent)
    bends_back = (back > 1e-5) & (back > -onwards * _FOLDED_SLOPE)
    return xp.where(bends_back, xp.atan2(xp.where(bends_back, back, 1.0), onwards), 0.0)


def limbs(columns: Array) -> tuple[Array, Array]:
    """Unit vectors from each triplet's vertex to its base and to its end; zero for a bone with no length."""
    vertices = columns[:, VERTICES]
    return unit(columns[:, BASES] - vertices), unit(columns[:, ENDS] - vertices)


def measure(columns: Array, signed: bool = False) -> tuple[Array, Array]:
    """(43, frames) radians, and which of them exist. With `signed`, a finger bent backwards reads above pi."""
    xp = array_namespace(columns)
    base, end = limbs(columns)
    angles = angle_between(base, end)
    if signed:
        hinges = hinge_axes(unit(columns[:, _KNUCKLES] - columns[:, _ROOTS]))
        parents = -base[:, HINGED]
        back = backward_bend(parents, end[:, HINGED], towards_palm(parents, hinges[:, _FINGER_OF_HINGE]))
        angles[HINGED] = xp.where(back > 0, math.pi + back, angles[HINGED])
    return angles, dot(base, base) * dot(end, end) > 0.5


def in_degrees(joints: np.ndarray, signed: bool) -> np.ndarray:
    """The (frames, 43) angles of (frames, 50, 3) joints; NaN for those that do not exist."""
    radians, exists = measure(to_columns(joints), signed)
    return np.where(exists, radians * (180 / math.pi), np.float32("nan")).T
