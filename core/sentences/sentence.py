"""A sentence is everything needed to make one clip again. It is immutable, and serialises as JSON."""

from typing import Literal, Self

from pydantic import Field, field_validator

from signstudio.core.body.limits import Limits, load_limits
from signstudio.core.clip import Clip
from signstudio.core.config import Config
from signstudio.core.errors import InputError
from signstudio.core.formats.hints import Hints
from signstudio.core.joining.pieces import FASTEST, LONGEST_GAP, SLOWEST
from signstudio.core.models.header import Header

Kind = Literal["gloss", "lexicon", "spelled", "clip", "pause"]


class Item(Config):
    """A generated gloss, a lexicon's sign, a word spelled with a lexicon's letters, a clip from a file, or a pause."""

    kind: Kind
    label: str
    file: str = ""  # the clip's file, or the lexicon
    index: int = Field(0, ge=0)  # of the clip in its file
    hints: Hints = Hints()

    seed: int = Field(0, ge=0)  # another take of a generated sign
    gap_seed: int = Field(0, ge=0)  # another take of the transition before it
    trim: tuple[int, int] | bool | None = None  # the frames to keep, or whether to trim rest
    speed: float = Field(1.0, ge=SLOWEST, le=FASTEST)
    gap: int | None = Field(None, ge=0, le=LONGEST_GAP)  # frames before it
    mirror: bool = False

    @field_validator("trim")
    @classmethod
    def _check_trim(cls, trim: tuple[int, int] | bool | None) -> tuple[int, int] | bool | None:
        if isinstance(trim, tuple) and not 0 <= trim[0] < trim[1]:
            raise InputError(f"cannot keep frames {trim[0]} to {trim[1]}")
        return trim


class Refinement(Config):
    refiner: str = "exact"
    gate_length: float = Field(1.0, ge=0, le=1)
    gate_angle: float = Field(1.0, ge=0, le=1)
    limits: Limits = Field(default_factory=load_limits)

    @classmethod
    def of(cls, refiner: str, gate_length: float, gate_angle: float, limits: str | None) -> Self:
        """Reads the table now, so that a fault in it shows before any slow work."""
        table = load_limits(limits or "paper")
        return cls(refiner=refiner, limits=table).changed(gate_length=gate_length, gate_angle=gate_angle)

    def with_refiner(self, refiner: str, model: Header) -> Self:
        """Gates that were at the model's defaults for the old refiner go to those for the new one."""
        gates = self.gate_length, self.gate_angle
        length, angle = model.gates_for(refiner) if gates == model.gates_for(self.refiner) else gates
        return self.changed(refiner=refiner, gate_length=length, gate_angle=angle)

    @classmethod
    def used_for(cls, clip: Clip) -> Self:
        """The settings that a stored clip was refined with."""
        stored = {
            name: clip.settings[name] for name in ("refiner", "gate_length", "gate_angle") if name in clip.settings
        }
        return cls(limits=load_limits(clip.limits or "paper")).changed(**stored if clip.raw is not None else {})


class Sentence(Config):
    """Settings that are None take the model's default."""

    items: tuple[Item, ...] = ()
    model: str | None = None
    omega: float | None = None
    steps: int | None = None
    seed: int = 0
    frames: int | None = None

    transitions: str | None = None
    gap: int | None = Field(None, ge=0, le=LONGEST_GAP)
    trim: bool = True
    mirror: bool = False
    padding: str = "linear"
    language: str | None = None  # the signed language to take from lexicons that hold several

    refinement: Refinement = Refinement()

    def with_model(self, model: str | None) -> Self:
        """Another generator, with its own guidance and steps."""
        return self if model == self.model else self.changed(model=model, omega=None, steps=None)

    def with_item(self, place: int, **changes: object) -> Self:
        items = list(self.items)
        items[place] = items[place].changed(**changes)
        return self.changed(items=tuple(items))
