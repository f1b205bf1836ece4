"""Splits recordings so that no sitting is on both sides."""

import random
import re
from collections import defaultdict

from signstudio.core.glosses import gloss_key

SITTING_GAP = 15  # video numbers this close together were filmed in one go


def sittings(names: list[str]) -> list[str]:
    """The sitting of each take of one sign, told from the last number in its name; empty if there is none."""
    numbers = [int(found[-1]) if (found := re.findall(r"\d+", name)) else None for name in names]
    first_of: dict[int | None, int] = {}
    previous = None
    for number in sorted({number for number in numbers if number is not None}):
        first_of[number] = number if previous is None or number - previous > SITTING_GAP else first_of[previous]
        previous = number
    return [str(first_of.get(number, "")) for number in numbers]


def split_by_group(takes: list[tuple[str, str]], seed: int) -> list[str]:
    """A split for each (label, group). A label's second group goes to test and its third to dev; the rest train."""
    groups = defaultdict(set)
    for label, group in takes:
        groups[gloss_key(label)].add(group)
    split: dict[tuple[str, str], str] = {}
    for label, names in groups.items():
        order = sorted(names)
        random.Random(f"{seed} {label}").shuffle(order)
        split |= {(label, group): held_out for group, held_out in zip(order[1:], ("test", "dev"), strict=False)}
    return [split.get((gloss_key(label), group), "train") for label, group in takes]
