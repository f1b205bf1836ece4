"""The language in use, and the taught signs and lexicons of each, which come back at the next start."""

from contextlib import suppress

from pydantic import TypeAdapter

from signstudio.app.window.state.preferences import Preferences
from signstudio.core.languages.pack import load_language
from signstudio.core.projects.project import Project
from signstudio.core.support.config import Config

FIRST_LANGUAGE = "fsl"  # its signs have a face
UNKNOWN = ""  # in place of a code, for a model that does not state its language


def language_name(code: str) -> str:
    return load_language(code).name if code else "Unknown language"


class Kit(Config):
    """What the user signs one language with, besides its starter."""

    model: str | None = None
    lexicons: tuple[str, ...] = ()


class Remembered:
    """It follows the user's edits, so opening a project changes none of it."""

    def __init__(self, preferences: Preferences) -> None:
        self.preferences = preferences

    @property
    def language(self) -> str:
        """The last one used, as long as there is something to sign it with."""
        code = self.preferences.get("language", "") or FIRST_LANGUAGE
        return code if load_language(code).has_pack or self.kits.get(code, Kit()) != Kit() else FIRST_LANGUAGE

    @property
    def kits(self) -> dict[str, Kit]:
        if stored := self.preferences.get("kits", ""):
            with suppress(ValueError):
                return TypeAdapter(dict[str, Kit]).validate_json(stored)
        return {}

    def follow(self, before: Project, after: Project, language: str) -> None:
        """`language` is that of `after`. What was left behind with another language is not forgotten."""
        old, new = before.sentence, after.sentence
        if (old.language, old.model, before.lexicons) == (new.language, new.model, after.lexicons):
            return
        kit, switched = self.kits.get(language, Kit()), old.language != new.language
        closed = set() if switched else set(before.lexicons) - set(after.lexicons)
        lexicons = tuple(each for each in dict.fromkeys([*after.lexicons, *kit.lexicons]) if each not in closed)
        model_chosen = bool(new.model) if switched else new.model != old.model
        self._store(self.kits | {language: Kit(model=new.model if model_chosen else kit.model, lexicons=lexicons)})
        if language != UNKNOWN:
            self.preferences.set("language", language)

    def forget(self, file: str) -> None:
        kits = self.kits
        for language, kit in kits.items():
            lexicons = tuple(each for each in kit.lexicons if each != file)
            kits[language] = Kit(model=None if kit.model == file else kit.model, lexicons=lexicons)
        self._store(kits)

    def _store(self, kits: dict[str, Kit]) -> None:
        self.preferences.set("kits", TypeAdapter(dict[str, Kit]).dump_json(kits).decode())
