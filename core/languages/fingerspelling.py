"""Spells a word in a pack's alphabet. The arm rises from rest, stays steady while the hand changes, and returns."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from signstudio.core.body.skeleton import bone_lengths
from signstudio.core.clip.clip import Clip, Span
from signstudio.core.clip.editing import on_body
from signstudio.core.languages.pack import load_language
from signstudio.core.languages.poses import KeyPose, alphabet, own_letters, posed_signs
from signstudio.core.support.errors import InputError

# Seconds.
RISE = 0.48
HOLD, END_HOLD, PATH_HOLD = 0.16, 0.24, 0.04  # a letter; the first and last; the start and end of one that moves
CHANGE, TURN = 0.16, 0.24  # to the next letter; the same if the hand must turn for it
TURNED = np.radians(50)
SLIDE, LONGEST_SLIDE = 0.05, 0.12  # metres outwards for a doubled letter, and for a run of them
MOST_LETTERS = 200


def fingerspell(word: str, language: str = "ase", fps: float = 25.0, lengths: np.ndarray | None = None) -> Clip:
    """A clip whose spans are the word's letters. The gloss of a sign that the pack poses gives that sign."""
    from signstudio.core.languages.posing import REST, through, turn_between  # scipy is slow to import

    letters = _letters(word, language)
    keys, times, spans = [REST], [0.0], []
    for place, (letter, path) in enumerate(letters):
        turn = turn_between(keys[-1], path[0])
        start = times[-1] + (RISE if place == 0 else TURN if turn > TURNED else CHANGE)
        hold = END_HOLD if place in (0, len(letters) - 1) else HOLD
        steps = [hold] if len(path) == 1 else [PATH_HOLD, *(key.seconds for key in path[1:]), hold / 2]
        keys += [path[0], path[0]] if len(path) == 1 else [path[0], *path, path[-1]]
        times += (start + np.cumsum([0, *steps])).tolist()
        first = round(start * fps)
        spans.append(Span(letter, first, max(round(times[-1] * fps), first + 1), "spelled"))

    frames = max(round((times[-1] + RISE) * fps) + 1, spans[-1].end)
    joints = through([*keys, REST], [*times, times[-1] + RISE], np.arange(frames) / fps)
    code = load_language(language).code
    clip = Clip(joints, fps, tuple(spans), name=word, lengths=bone_lengths(joints[0]), language=code)
    return clip if lengths is None else on_body(clip, lengths)


def _letters(word: str, code: str) -> list[tuple[str, tuple[KeyPose, ...]]]:
    language = load_language(code)
    if word in posed_signs(language):
        return [(word, posed_signs(language)[word])]
    if not language.has_alphabet:
        raise InputError(f"{language.name} has no alphabet here; open a lexicon that has its letters")
    letters = own_letters(word, language)
    if not letters:
        raise InputError(f"the alphabet of {language.name} cannot spell {word!r}")
    if len(letters) > MOST_LETTERS:
        raise InputError(f"a spelled word has {MOST_LETTERS} letters at most")
    return [
        (letter, tuple(_outwards(key, slide) for key in alphabet(language)[letter]))
        for letter, slide in zip(letters, _slides(letters), strict=True)
    ]


def _slides(letters: list[str]) -> Iterator[float]:
    """Metres outwards for each letter. After a slide the hand drifts back, so that it stays within reach."""
    slide = 0.0
    for _, run in groupby(letters):
        repeats = len(list(run)) - 1
        step = min(SLIDE, LONGEST_SLIDE / max(repeats, 1))
        yield from (slide + step * repeat for repeat in range(repeats + 1))
        slide = min(slide + step * repeats, SLIDE) * 0.7


def _outwards(key: KeyPose, metres: float) -> KeyPose:
    left, up, forward = key.shift
    return key.model_copy(update={"shift": (left - metres, up, forward)})
