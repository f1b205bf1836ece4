"""Sign languages go by their ISO 639-3 codes, though people and tables also give names such as ASL."""

from functools import cache

from signstudio import resources
from signstudio.core.support.errors import blame
from signstudio.core.support.settings import read_toml

SEVERAL_LANGUAGES = "mul"  # in ISO 639-3


def language_code(name: str) -> str:
    """A pack's code for its name or an alias. Any other language goes by the code given."""
    name = name.strip().lower()
    return _codes().get(name, name)


@cache
def _codes() -> dict[str, str]:
    codes: dict[str, str] = {}
    for path in resources.LANGUAGES.glob("*/language.toml"):
        with blame(path):
            pack = read_toml(path)
        codes |= dict.fromkeys([pack["name"].lower(), *pack.get("aliases", ())], path.parent.name)
    return codes
