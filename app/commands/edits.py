"""Reads --edit NUMBER:setting=value,... into a sentence, and writes a sentence's edits that way."""

import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import quote, unquote

from signstudio.app.commands.options import ratio
from signstudio.core.sentences.sentence import Item, Sentence
from signstudio.core.support.errors import InputError

_HINTS = {"fps": float, "aspect": ratio, "layout": str, "sides": str, "hands": str}
_SETTINGS = ("speed", "gap", "seed", "gap_seed", "mirror", "trim", "file")


def apply_edit(sentence: Sentence, edit: str) -> Sentence:
    signs = [place for place, item in enumerate(sentence.items) if item.kind != "pause"]
    number, _, settings = edit.partition(":")
    try:
        if not number.strip().isdigit() or not 1 <= int(number) <= len(signs):
            raise InputError(f"it must start with a sign's number, from 1 to {len(signs)}, and a colon")
        place = signs[int(number) - 1]
        for setting in settings.split(","):
            name, _, value = (part.strip() for part in setting.partition("="))
            sentence = sentence.with_item(place, **_change(sentence.items[place], name, unquote(value)))
    except ValueError as error:
        raise InputError(f"--edit {edit}: {error}") from error
    return sentence


def edits_between(typed: Sentence, edited: Sentence) -> Iterator[str]:
    """The edits that turn one sentence into another with the same signs."""
    pairs = (pair for pair in zip(typed.items, edited.items, strict=True) if pair[0].kind != "pause")
    for number, pair in enumerate(pairs, start=1):
        before, after = ({name: getattr(item, name) for name in _SETTINGS} | asdict(item.hints) for item in pair)
        if changes := [f"{name}={_text(value)}" for name, value in after.items() if value != before[name]]:
            yield f"{number}:{','.join(changes)}"


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return f"{value[0]}-{value[1]}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return re.sub(r"[%,]|^\s|\s$", lambda mark: quote(mark.group()), str(value))


def _change(item: Item, name: str, value: str) -> dict[str, Any]:
    if name in _HINTS:
        return {"hints": replace(item.hints, **{name: _HINTS[name](value)})}  # type: ignore[operator]
    if name not in _SETTINGS:
        raise InputError(f"the settings are {', '.join([*_SETTINGS, *_HINTS])}")
    frames = re.fullmatch(r"(\d+)-(\d+)", value) if name == "trim" else None
    return {name: frames.groups() if frames else value or "yes"}
