"""The refiner's settings, as one object."""

from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from pydantic import Field, field_validator

from signstudio.core.body.limits import DEFAULT, Limits, load_limits
from signstudio.core.clip.clip import Clip
from signstudio.core.support.config import Config
from signstudio.core.support.errors import InputError

REFINERS = ("exact", "paper", "off")


class Refining(TypedDict, total=False):
    """The keywords with which callers adjust a refiner. None leaves one as it is."""

    gate_length: float | None
    gate_angle: float | None
    gate_contact: float | None
    limits: Limits | str | Path | None


class Refinement(Config):
    """Each gate is the share of its correction to make."""

    refiner: str = "exact"
    gate_length: float = Field(1.0, ge=0, le=1)
    gate_angle: float = Field(1.0, ge=0, le=1)
    gate_contact: float = Field(1.0, ge=0, le=1)  # only `exact` has a contact stage
    limits: Limits = Field(default_factory=load_limits)

    @field_validator("refiner")
    @classmethod
    def _check_refiner(cls, refiner: str) -> str:
        if refiner not in REFINERS:
            raise InputError(f"the refiner is exact, paper or off, not {refiner!r}")
        return refiner

    @classmethod
    def of(cls, refiner: "str | Refinement" = "exact", **keywords: Unpack[Refining]) -> "Refinement":
        """From a refiner's name or whole settings. A table is read now, so that a fault shows before any slow work."""
        given: dict[str, Any] = {name: value for name, value in keywords.items() if value is not None}
        if "limits" in given:
            given["limits"] = load_limits(given["limits"])
        if given.get("gate_length") == given.get("gate_angle") == 0:
            given.setdefault("gate_contact", 0.0)  # to shut both is to ask for no change
        if isinstance(refiner, Refinement):
            return refiner.changed(**given) if given else refiner
        limits = given.pop("limits", None) or load_limits("paper" if refiner == "paper" else DEFAULT)
        return cls(limits=limits).changed(refiner=refiner, **given)

    @classmethod
    def used_for(cls, clip: Clip) -> Self:
        """The settings that a stored clip was refined with."""
        stored = {name: clip.settings[name] for name in cls.model_fields.keys() - {"limits"} if name in clip.settings}
        stored.setdefault("gate_contact", 0.0)  # a clip that names none is older than the contact stage
        defaults = cls(limits=load_limits(clip.limits or DEFAULT))
        return defaults if clip.raw is None else defaults.changed(**stored)

    def as_settings(self) -> dict[str, Any]:
        """What a clip keeps of it."""
        return dict(self) | {"limits": self.limits.name}
