"""A pack's alphabet, and the few signs that it poses itself: key poses of the right hand, written as data."""

from functools import cache

from pydantic import Field, TypeAdapter

from signstudio.core.languages.letters import letters
from signstudio.core.languages.pack import Language
from signstudio.core.languages.text.glossary import unaccented
from signstudio.core.support.config import Config
from signstudio.core.support.errors import blame
from signstudio.core.support.settings import read_toml

Vector = tuple[float, float, float]  # in the body's axes: to the signer's left, up, and forward


class KeyPose(Config):
    shape: str  # the name of a handshape
    fingers: Vector = (0, 1, 0.1)  # where they would point if they were straight
    palm: Vector = (0.25, 0, 1)  # where it faces
    shift: Vector = (0, 0, 0)  # metres from the wrist's usual place
    elbow: Vector = (-0.3, -1, 0)  # the way that it points
    seconds: float = Field(0.16, gt=0)  # to come here from the key pose before, within one letter or sign


Poses = dict[str, tuple[KeyPose, ...]]


def alphabet(language: Language) -> Poses:
    return _read(language, "alphabet.toml")


def posed_signs(language: Language) -> Poses:
    return _read(language, "signs.toml")


def own_letters(word: str, language: Language) -> list[str]:
    """A word in the language's own alphabet. Accents that it has no letters for are left off."""
    known = alphabet(language)
    return letters(word.upper(), known) or letters(unaccented(word).upper().replace("Œ", "OE"), known)


@cache
def _read(language: Language, name: str) -> Poses:
    if (path := language.file(name)) is None:
        return {}
    with blame(path):
        return TypeAdapter(Poses).validate_python(read_toml(path))
