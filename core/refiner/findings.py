"""What an audit finds. Each finding is one check that fails for an unbroken stretch of frames."""

from dataclasses import dataclass

from signstudio.core.body.shape import PARTS
from signstudio.core.body.skeleton import NOSE
from signstudio.core.body.triplets import TRIPLETS
from signstudio.core.refiner.checks import CHECKS


@dataclass(frozen=True)
class Finding:
    check: int  # its place in CHECKS
    start: int
    end: int  # exclusive
    frame: int  # where it is worst; all that follows is of that frame
    reading: float  # degrees, or millimetres of overlap
    allowed: tuple[float, float]
    place: tuple[float, float, float]  # where to look

    @property
    def excess(self) -> float:
        """How far it is outside what is allowed. To rank findings, a millimetre counts as a degree."""
        return max(self.allowed[0] - self.reading, self.reading - self.allowed[1], 0.0)

    @property
    def joints(self) -> tuple[int, ...]:
        """Those that it concerns."""
        raise NotImplementedError

    def __str__(self) -> str:
        low, high = self.allowed
        return f"{CHECKS[self.check].label}: {self.reading:.1f}°, allowed {low:g}° to {high:g}°"


@dataclass(frozen=True)
class BrokenLimit(Finding):
    """A joint's angle outside its range."""

    @property
    def joints(self) -> tuple[int, ...]:
        return (TRIPLETS[self.check].vertex,)


@dataclass(frozen=True)
class HeadTurn(Finding):
    """The head turned farther than a neck allows."""

    @property
    def joints(self) -> tuple[int, ...]:
        return (NOSE,)


@dataclass(frozen=True)
class Overlap(Finding):
    """One part of the body inside another."""

    parts: tuple[int, int]  # places in PARTS

    @property
    def joints(self) -> tuple[int, ...]:
        return tuple(PARTS[part].joint for part in self.parts)

    def __str__(self) -> str:
        first, second = (PARTS[part].label for part in self.parts)
        return f"{first} in {second}: {self.reading:.1f} mm, allowed {self.allowed[1]:g} mm"
