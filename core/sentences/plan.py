"""Divides a sentence into the parts that are fetched one by one, and then joined."""

from dataclasses import dataclass, replace

from signstudio.core.sentences.parser import PAUSES
from signstudio.core.sentences.sentence import Item, Sentence
from signstudio.core.support.errors import InputError


@dataclass(frozen=True)
class Part:
    """One item, or a phrase of neighbouring glosses, between which the generator makes its own way."""

    places: tuple[int, ...]  # in the sentence
    items: tuple[Item, ...]
    pause: float = 0.0  # seconds held after it

    @property
    def first(self) -> Item:
        return self.items[0]

    @property
    def generated(self) -> bool:
        return self.first.kind == "gloss"


def plan(sentence: Sentence) -> list[Part]:
    parts: list[Part] = []
    for places in _runs(sentence.items):
        part = Part(tuple(places), tuple(sentence.items[place] for place in places))
        if part.first.kind != "pause":
            parts.append(part)
        elif parts:
            parts[-1] = replace(parts[-1], pause=parts[-1].pause + PAUSES[part.first.label])
    if not parts:
        raise InputError("there is nothing to sign")
    one_phrase = parts[0].generated and parts[0].items == sentence.items
    if sentence.frames is not None and not one_phrase:
        raise InputError("a number of frames can be set only for a sentence of the model's glosses, with no pauses")
    return parts


def _runs(items: tuple[Item, ...]) -> list[list[int]]:
    """The items' places, with those that flow into each other together."""
    runs: list[list[int]] = []
    for place, item in enumerate(items):
        if place and _flows(item) and _flows(items[place - 1]):
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs


def _flows(item: Item) -> bool:
    """A gloss that is mirrored, or told whether to keep its rest, is generated alone."""
    return item.kind == "gloss" and not item.mirror and not isinstance(item.trim, bool)
