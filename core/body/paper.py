"""PIDiffSign's geometric refiner as written. It moves each child joint but not what hangs from it, so errors remain."""

import numpy as np

from signstudio.core.body.angles import limbs
from signstudio.core.body.limits import Limits
from signstudio.core.body.skeleton import JOINTS, PARENTS
from signstudio.core.body.triplets import ENDS, VERTICES
from signstudio.core.body.vectors import (
    Array,
    angle_between,
    constant,
    cross,
    from_columns,
    norm,
    rotate,
    to_columns,
    unit,
)

# (50, 43): adds each triplet's move to its end joint. Only the nose is the end of two.
_SCATTER = np.eye(JOINTS)[:, ENDS]


def refine_paper(
    joints: Array, lengths: Array, limits: Limits, gate_length: Array = 1.0, gate_angle: Array = 1.0
) -> Array:
    """Equations 5 and 6 on (..., 50, 3) joints, all bones at once. They know no signed angles."""
    columns = to_columns(joints)

    # 5: j_c' = j_p + u * (l + g_len * (l_ref - l))
    bones = columns - columns[:, PARENTS]
    columns = columns + unit(bones) * (gate_length * (constant(lengths, bones)[:, None] - norm(bones)))

    # 6: v2' = Rodrigues(v2, v1 x v2, clamp(theta) - theta), and j_c' = j_b + v2 + g_ang * (v2' - v2)
    base, end = limbs(columns)
    angle = angle_between(base, end)
    axis = unit(cross(base, end))
    low, high = constant(np.radians(limits.degrees[..., None]), angle)
    limb = columns[:, ENDS] - columns[:, VERTICES]
    move = gate_angle * (rotate(limb, axis, (angle.clip(low, high) - angle) * norm(axis)) - limb)
    return from_columns(columns + constant(_SCATTER, move) @ move, joints)
