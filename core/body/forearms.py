"""Hands seen from their forearms. A hand changes less that way, so it is the better frame to interpolate in."""

from array_api_compat import array_namespace

from signstudio.core.body.skeleton import LEFT, RIGHT
from signstudio.core.body.vectors import (
    Array,
    angle_between,
    constant,
    from_columns,
    rotate,
    to_columns,
    turning_axis,
    unit,
)


def to_forearm(hand: Array, forearm: Array, back: bool = False) -> Array:
    """Turn (3, joints, frames) hands by the swing that points their (3, frames) forearm forward, or `back` again."""
    forward = constant([[0.0], [0.0], [1.0]], forearm)
    pointing = unit(forearm, forward)
    angle = angle_between(pointing, forward)
    return rotate(hand, turning_axis(pointing, forward)[:, None], -angle if back else angle)


def hands_to_forearms(poses: Array, back: bool = False) -> Array:
    """The same for both hands of (..., 50, 3) poses whose hands are relative to their wrists."""
    columns = to_columns(poses)
    hands = [to_forearm(columns[:, s.hand], columns[:, s.wrist] - columns[:, s.elbow], back) for s in (LEFT, RIGHT)]
    return from_columns(array_namespace(poses).concat([columns[:, :8], *hands], axis=1), poses)
