"""Reads --edit NUMBER:setting=value,... into one item of a sentence."""

import re
from dataclasses import replace
from typing import Any

from signstudio.app.commands.options import ratio
from signstudio.core.errors import InputError
from signstudio.core.sentences.sentence import Sentence

_HINTS = {"fps": float, "aspect": ratio, "layout": str, "sides": str, "hands": str}
_SETTINGS = ("speed", "gap", "seed", "mirror", "trim")


def apply_edit(sentence: Sentence, edit: str) -> Sentence:
    signs = [place for place, item in enumerate(sentence.items) if item.kind != "pause"]
    number, _, settings = edit.partition(":")
    try:
        if not number.strip().isdigit() or not 1 <= int(number) <= len(signs):
            raise InputError(f"it must start with a sign's number, from 1 to {len(signs)}, and a colon")
        place = signs[int(number) - 1]
        for setting in settings.split(","):
            name, _, value = (part.strip() for part in setting.partition("="))
            sentence = sentence.with_item(place, **_change(sentence, place, name, value))
    except ValueError as error:
        raise InputError(f"--edit {edit}: {error}") from error
    return sentence


def _change(sentence: Sentence, place: int, name: str, value: str) -> dict[str, Any]:
    if name in _HINTS:
        return {"hints": replace(sentence.items[place].hints, **{name: _HINTS[name](value)})}  # type: ignore[operator]
    if name not in _SETTINGS:
        raise InputError(f"the settings are {', '.join([*_SETTINGS, *_HINTS])}")
    frames = re.fullmatch(r"(\d+)-(\d+)", value) if name == "trim" else None
    return {name: frames.groups() if frames else value or "yes"}
