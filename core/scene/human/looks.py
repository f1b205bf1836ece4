"""The builds and skin tones that the human comes in."""

from typing import NamedTuple, Self

from signstudio.core.support.errors import InputError

HUMAN = "human"
Colour = tuple[float, float, float]


class Build(NamedTuple):
    masculine: float  # 0 to 1
    weight: float  # 0 is average, and 1 the heaviest
    bun: bool  # else the hair is short


class Tone(NamedTuple):
    skin: Colour
    hair: Colour
    iris: Colour
    top: Colour


BUILDS = {
    "feminine": Build(0.0, 0.0, bun=True),
    "masculine": Build(1.0, 0.0, bun=False),
    "neutral": Build(0.45, 0.0, bun=False),
    "sturdy": Build(0.1, 0.9, bun=True),
}
# A deeper skin gets a bluer top, so that the hands still stand out against it.
TONES = {
    "light": Tone((0.94, 0.77, 0.67), (0.36, 0.23, 0.14), (0.3, 0.43, 0.48), (0.16, 0.2, 0.29)),
    "tan": Tone((0.86, 0.65, 0.51), (0.22, 0.14, 0.1), (0.36, 0.22, 0.12), (0.16, 0.2, 0.29)),
    "brown": Tone((0.7, 0.48, 0.35), (0.12, 0.09, 0.08), (0.27, 0.16, 0.09), (0.12, 0.19, 0.3)),
    "deep": Tone((0.52, 0.34, 0.25), (0.08, 0.07, 0.07), (0.22, 0.13, 0.08), (0.07, 0.17, 0.31)),
}


class Looks(NamedTuple):
    build: str = "feminine"
    skin: str = "tan"

    @classmethod
    def parse(cls, name: str) -> Self:
        """From `human`, or from one with a build, a skin tone or both, such as `human:masculine,deep`."""
        looks = cls()
        for word in name.partition(":")[2].replace(",", " ").split():
            if word not in BUILDS and word not in TONES:
                choices = f"a build ({', '.join(BUILDS)}) and a skin tone ({', '.join(TONES)})"
                raise InputError(f"the human takes {choices}, not {word!r}")
            looks = looks._replace(build=word) if word in BUILDS else looks._replace(skin=word)
        return looks

    @property
    def name(self) -> str:
        return f"{HUMAN}:{self.build},{self.skin}"
