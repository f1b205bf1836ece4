"""Timed notes beside a clip's signs, such as its captions and its written face. They are kept in its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from signstudio.core.clip.clip import Clip
from signstudio.core.support.errors import InputError

TEXT = "Text"  # the tier of written sentences


class Annotation(NamedTuple):
    label: str
    start: float  # seconds, so that another frame rate leaves it right
    end: float


def tiers_of(clip: Clip) -> dict[str, list[Annotation]]:
    """By name. Within a tier the annotations are in order, and do not overlap."""
    try:
        stored = clip.settings.get("tiers", {}).items()
        return {name: [Annotation(str(a), float(b), float(c)) for a, b, c in tier] for name, tier in stored}
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{clip.name}: its tiers must be lists of a label, a start and an end") from error


def with_tiers(clip: Clip, tiers: Mapping[str, Sequence[Annotation]]) -> Clip:
    """These take the place of any that have the same names."""
    merged = tiers_of(clip) | dict(tiers)
    stored = {name: [list(annotation) for annotation in tier] for name, tier in merged.items() if tier}
    return replace(clip, settings={**clip.settings, "tiers": stored}) if stored else clip
