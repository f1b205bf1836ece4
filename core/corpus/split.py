"""Splits recordings so that no sitting is on both sides."""

import random
import re
from collections import defaultdict

from signstudio.core.clip.glosses import gloss_key

_NAMES = {"train": "train", "test": "test"} | dict.fromkeys(("dev", "val", "valid", "validation"), "dev")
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


def split_named(name: str) -> str:
    """The split that a name such as phoenix.dev.corpus gives, if it gives one."""
    found = {_NAMES[part] for part in re.split(r"[._]", name.lower()) if part in _NAMES}
    return found.pop() if len(found) == 1 else ""


def split_by_group(takes: list[tuple[str, str]], seed: int) -> list[str]:
    """A split for each (label, group).

    A label's second group goes to test and its third to dev. Of the groups that hold several labels, such as signers,
    and of the sentences that were signed once, a tenth goes to each.
    """
    groups, labels = defaultdict(set), defaultdict(set)
    for label, group in takes:
        groups[gloss_key(label)].add(group)
        labels[group].add(gloss_key(label))
    shared = {group for group, held in labels.items() if len(held) > 1}
    pooled, split = set(shared), dict[str, str]()
    for label, names in groups.items():
        if not label or (" " in label and len(names) == 1):
            pooled |= names
        elif not names & shared:
            split |= _held_out(names, 1, f"{seed} {label}")
    fewest = 1 if shared else 0
    split |= _held_out(pooled, max(len(pooled) // 10, fewest), str(seed))
    return [split.get(group, "train") for _, group in takes]


def _held_out(groups: set[str], each: int, seed: str) -> dict[str, str]:
    """`each` groups for test and as many for dev, as far as they go once one is kept for training."""
    order = sorted(groups)
    random.Random(seed).shuffle(order)
    return dict(zip(order[1:], ["test"] * each + ["dev"] * each, strict=False))
