"""A generator's settings. The defaults are near the `starter` preset's; the `paper` preset has the paper's."""

from typing import Literal, Self

from pydantic import Field, model_validator

from signstudio.core.clip.clip import MAX_FPS, MIN_FPS
from signstudio.core.models.layers import TransformerConfig
from signstudio.core.samplers.schedule import TIMESTEPS, Schedule


class GeneratorConfig(TransformerConfig):
    stride: int = Field(2, ge=1, le=8)  # frames in one token
    encoder_layers: int = Field(1, ge=0, le=24)
    keyframes: int = Field(10, ge=0, le=64)  # embeddings along each gloss, between which a frame's is interpolated
    code: int = Field(0, ge=0, le=256)  # if not 0, those are this many numbers each, which an encoder makes of a take
    face: bool = False  # it makes the head and the face too; set by training, if the corpus has them
    relative_hands: bool = True  # hands are standardised relative to their wrists
    bone_input: bool = False  # equation 3, in place of plain coordinates
    learned_positions: bool = False
    soft_clip: float | None = Field(None, gt=0)  # bounds the decoder's output
    head: Literal["coordinates", "directions"] = "coordinates"  # directions are of bones, whose lengths are then fixed
    learned_refiner: bool = False  # refine inside training and at every sampling step, with learned lengths and gates
    alignment_head: bool = False  # set by training, if the objective has the alignment term
    schedule: Schedule = Schedule()

    fps: float = Field(25.0, ge=MIN_FPS, le=MAX_FPS)
    # Frames from rest to the first sign, between signs, and back to rest. A corpus of sentences sets its own.
    rise: int = Field(12, ge=0, le=100)
    gap: int = Field(8, ge=1, le=100)
    fall: int = Field(14, ge=0, le=100)
    window: int = Field(128, ge=32, le=2048)  # the most frames that the network sees at once
    overlap: int = Field(40, ge=0)

    omega: float = Field(2.0, ge=0)
    steps: int = Field(4, ge=1, le=TIMESTEPS)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if 2 * self.overlap > self.window:
            raise ValueError("overlap may be half of window at most")
        if self.keyframes == 1:
            raise ValueError("keyframes is 0, or 2 or more")
        if self.code and not self.keyframes:
            raise ValueError("a code needs keyframes")
        return self
