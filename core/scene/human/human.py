"""Puts the human together."""

from typing import Any

from signstudio.core.scene.human.looks import Looks
from signstudio.core.support.errors import InputError


def build_human(looks: Looks) -> tuple[Any, ...]:
    raise InputError("the human is not built yet")
