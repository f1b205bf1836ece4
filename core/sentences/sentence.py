"""A sentence is everything needed to make one clip again. It is immutable, and serialises as JSON."""

from typing import Literal, Self

from pydantic import Field, field_validator

from signstudio.core.formats.hints import Hints
from signstudio.core.refiner.refinement import Refinement
from signstudio.core.sentences.face_ranges import FaceRange
from signstudio.core.sentences.joining.pieces import FASTEST, LONGEST_GAP, SLOWEST
from signstudio.core.support.config import Config
from signstudio.core.support.errors import InputError

Kind = Literal["gloss", "lexicon", "spelled", "clip", "pause"]


class Item(Config):
    """A generated gloss, a lexicon's sign, a word spelled with a lexicon's letters, a clip from a file, or a pause."""

    kind: Kind
    label: str
    file: str = ""  # the clip's file, or the lexicon
    index: int = Field(0, ge=0)  # of the clip in its file
    hints: Hints = Hints()

    # What the text says of it.
    caption: str = ""  # the written sentence that starts with it
    marking: tuple[FaceRange, ...] = ()  # what that sentence's punctuation asks of the face

    # What the user has set.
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
