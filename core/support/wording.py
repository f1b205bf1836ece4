"""Pieces of the messages that users read."""

from collections.abc import Sequence


def first_few(names: Sequence[str], most: int) -> str:
    """Such as: CAT, DOG and 12 more."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")
