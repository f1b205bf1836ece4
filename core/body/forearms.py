"""Hands seen from their forearms. A hand changes less that way, so it is the better frame to interpolate in."""

from signstudio.core.body.vectors import Array, angle_between, constant, rotate, turning_axis, unit


def to_forearm(hand: Array, forearm: Array, back: bool = False) -> Array:
    """Turn (3, joints, frames) hands by the swing that points their (3, frames) forearm forward, or `back` again."""
    forward = constant([[0.0], [0.0], [1.0]], forearm)
    pointing = unit(forearm, forward)
    angle = angle_between(pointing, forward)
    return rotate(hand, turning_axis(pointing, forward)[:, None], -angle if back else angle)
