"""Makes a clip of corrected signs, to keep in a lexicon."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from signstudio.core.body.skeleton import REST_POSE
from signstudio.core.clip.clip import Clip, Span
from signstudio.core.clip.editing import on_body
from signstudio.core.refiner.refine import refine
from signstudio.core.sentences.library import Library
from signstudio.core.sentences.render import perform
from signstudio.core.sentences.sentence import Sentence
from signstudio.core.sentences.times import slot_of
from signstudio.core.support.errors import InputError

REST = 0.2  # seconds before and after the sign


def corrected_sign(sentence: Sentence, places: int | Iterable[int], library: Library, gloss: str | None = None) -> Clip:
    """The signs at `places` as one sign, as the sentence shows them, with a way up from rest and back.

    What belongs to the sentence is left out: its mirroring, its timing, and the face that its punctuation asked for.
    """
    chosen = sorted({places} if isinstance(places, int) else set(places) & set(sentence.signs))
    if not chosen or chosen[0] not in sentence.signs:
        raise InputError("there is no sign there to keep")
    items = tuple(
        item.changed(face=tuple(face for face in item.face_ranges if face not in item.marking))
        for item in sentence.items
    )
    items = tuple(item.changed(label=",") if slot_of(item.label) and item.kind == "pause" else item for item in items)
    plain = sentence.changed(items=items, mirror=False, speed=1.0, seconds=None)
    performance = next(perform([plain], library))
    whole = performance.refined(sentence.refinement)
    start, end = performance.extents[chosen[0]][0], performance.extents[chosen[-1]][1]
    gloss = gloss or sentence.items[chosen[0]].label
    sign = whole.at(slice(start, end), [Span(gloss, 0, end - start)])

    resting = Clip(np.tile(REST_POSE, (round(REST * whole.fps) + 1, 1, 1)), whole.fps)
    rest = on_body(resting, whole.reference_lengths())
    clip = library.models.joiner(sentence.transitions).join([rest, sign, rest], trim=False, refiner="off")
    clip = replace(clip, spans=clip.spans[1:2], glosses=(), name=gloss, language=whole.language, source=whole.source)
    return refine(replace(clip, settings={}), sentence.refinement)
