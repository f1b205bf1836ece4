"""Renders a sentence to a clip: plan, fetch, join, refine. The window, the commands and Python all come this way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, cast

from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.refine import refine
from signstudio.core.refiner.refinement import Refinement
from signstudio.core.sentences.fetch import Fetched, fetch
from signstudio.core.sentences.library import Library
from signstudio.core.sentences.performance import Performance
from signstudio.core.sentences.plan import plan
from signstudio.core.sentences.sampling import Sampler
from signstudio.core.sentences.sentence import Sentence

if TYPE_CHECKING:
    from signstudio.core.models.transitions.padding import Padding


def render(sentence: Sentence, library: Library | None = None) -> Clip:
    return performance_of(sentence, library or Library()).refined(sentence.refinement)


def performance_of(sentence: Sentence, library: Library, each_step: Refinement | None = None) -> Performance:
    """The sentence up to its refiner. `each_step` is for a generator that refines while it samples."""
    parts = plan(sentence)
    fetched = fetch(parts, sentence, library, each_step)
    clip = _join(fetched, sentence, library)

    stored = clip if clip is fetched[0].piece.clip and parts[0].first.kind == "clip" else None
    if stored is None:
        clip = _with_recipe(clip, sentence)
    steps_refine = any(part.generated for part in parts) and library.models.header(sentence.model).gates
    again = partial(_sample_refined, sentence, library) if steps_refine else None
    return Performance(clip.unrefined(), sentence, tuple(fetched), stored, again)


def perform(sentences: Sequence[Sentence], library: Library) -> Iterator[Performance]:
    """Many sentences. Neighbours with the same settings are sampled together."""
    for _, group in groupby(sentences, lambda sentence: sentence.changed(items=())):
        alike = list(group)
        phrases = [part for sentence in alike for part in plan(sentence) if part.generated]
        if len(alike) > 1 and phrases:
            Sampler.of(alike[0], library).sample_ahead(phrases)
        for sentence in alike:
            yield performance_of(sentence, library)


def _join(fetched: Sequence[Fetched], sentence: Sentence, library: Library) -> Clip:
    pieces = tuple(piece for piece, _ in fetched)
    first = pieces[0]
    if len(pieces) == 1 and first.is_plain:
        return first.clip.unrefined().mirrored() if first.mirror != sentence.mirror else first.clip
    joiner, padding = library.models.joiner(sentence.transitions), cast("Padding", sentence.padding)
    settings = sentence.gap, sentence.trim, sentence.seed
    join = partial(joiner.join, pieces, *settings, "off", mirror=sentence.mirror, padding=padding)
    return library.memo.get((joiner, pieces, settings, sentence.mirror, padding), join)


def _with_recipe(clip: Clip, sentence: Sentence) -> Clip:
    recipe = sentence.model_dump(mode="json", exclude_defaults=True, exclude={"refinement"})
    return replace(clip, settings={**clip.settings, "sentence": recipe})


def _sample_refined(sentence: Sentence, library: Library, refinement: Refinement) -> Clip:
    """A sentence that is spliced or joined after sampling is refined once more."""
    fetched = fetch(plan(sentence), sentence, library, refinement)
    clip = _join(fetched, sentence, library)
    spliced = any(item.seed or item.gap_seed or item.trim for item in sentence.items) and sentence.frames is None
    return clip if clip is fetched[0].piece.clip and not spliced else refine(clip, refinement)
