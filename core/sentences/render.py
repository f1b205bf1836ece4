"""Renders a sentence to a clip. The window, the command line and Python all come through here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, cast

from signstudio.core.clip.clip import Clip, Span
from signstudio.core.clip.editing import sign_frames
from signstudio.core.models.generator.cue import Cue
from signstudio.core.refiner.refine import refine
from signstudio.core.refiner.refinement import Refinement
from signstudio.core.sentences.joining.pieces import Piece, other_handed
from signstudio.core.sentences.library import Library
from signstudio.core.sentences.parser import PAUSES
from signstudio.core.sentences.retakes import Phrase
from signstudio.core.sentences.sentence import Sentence
from signstudio.core.sentences.spelling import spell
from signstudio.core.support.errors import InputError
from signstudio.core.support.timing import resample

if TYPE_CHECKING:
    from signstudio.core.models.transitions.padding import Padding


@dataclass(frozen=True)
class Performance:
    """A sentence before the refiner."""

    clip: Clip
    owners: tuple[int, ...]  # for each span, its item's place in the sentence
    gap_origins: tuple[str, ...]  # for each transition between spans: generated, joined or recorded
    other_handed: tuple[int, ...]  # items that lead with the other hand, and may want mirroring
    recordings: dict[tuple[str, str], Clip]  # each clip or lexicon sign as it was read, by its item's file and label
    stored: Clip | None  # the file's clip, if the sentence is just that
    again: Callable[[Refinement], Clip] | None = None  # samples it anew, for a model that refines at every step

    def refined(self, refinement: Refinement) -> Clip:
        """A stored clip is shown as it was stored, for as long as its own settings are kept."""
        if self.stored and self.stored.raw is not None and refinement == Refinement.used_for(self.stored):
            return self.stored
        if self.again and refinement.refiner != "off":
            clip = self.again(refinement)
            raw = resample(self.clip.joints, len(clip))  # automatic gaps can differ between the two runs
            return replace(clip, raw=raw, settings={**self.clip.settings, **clip.settings})
        return refine(self.clip, refinement)


def render(sentence: Sentence, library: Library | None = None) -> Clip:
    return next(perform([sentence], library or Library())).refined(sentence.refinement)


def perform(sentences: Sequence[Sentence], library: Library) -> Iterator[Performance]:
    """Neighbouring sentences with the same settings are generated together."""
    for (model, *sampling), alike in groupby(sentences, lambda s: (s.model, s.omega, s.steps, s.seed, s.frames)):
        batch = [(sentence, _phrases(sentence)) for sentence in alike]
        cues = [request for sentence, phrases in batch for request in _requests(sentence, phrases)]
        generated = library.generator(model).sample(cues, *cast(Any, sampling)) if cues else iter(())
        for sentence, phrases in batch:
            yield _perform(sentence, phrases, generated, library)


def _phrases(sentence: Sentence) -> list[list[int]]:
    """The items' places, with neighbouring glosses together: the generator makes its own way between those."""
    phrases: list[list[int]] = []
    flows = [item.kind == "gloss" and not isinstance(item.trim, bool) and not item.mirror for item in sentence.items]
    for place in range(len(sentence.items)):
        if place and flows[place] and flows[place - 1]:
            phrases[-1].append(place)
        else:
            phrases.append([place])
    kinds = {sentence.items[phrase[0]].kind for phrase in phrases}
    if kinds <= {"pause"}:
        raise InputError("there is nothing to sign")
    if sentence.frames is not None and (len(phrases) > 1 or kinds != {"gloss"}):
        raise InputError("a number of frames can be set only for a sentence of the model's glosses, with no pauses")
    return phrases


def _requests(sentence: Sentence, phrases: list[list[int]]) -> list[list[Cue]]:
    generated = (phrase for phrase in phrases if sentence.items[phrase[0]].kind == "gloss")
    return [request for phrase in generated for request in _glosses(sentence, phrase).requests()]


def _glosses(sentence: Sentence, phrase: list[int]) -> Phrase:
    items = [sentence.items[place] for place in phrase]
    cues = [Cue(i.label, i.seed, i.speed, sentence.gap if i.gap is None else i.gap, i.gap_seed) for i in items]
    return Phrase(cues, [i.trim if isinstance(i.trim, tuple) else None for i in items], sentence.frames is not None)


def _gather(
    sentence: Sentence, phrases: list[list[int]], generated: Iterator[Clip], library: Library
) -> tuple[list[Piece], list[list[int]]]:
    """The pieces to join, and the phrase that each comes from."""
    pieces: list[Piece] = []
    places: list[list[int]] = []
    for phrase in phrases:
        item = sentence.items[phrase[0]]
        if item.kind != "pause":
            made = _pieces(sentence, phrase, generated, library)
            pieces += made
            places += [phrase] * len(made)
        elif pieces:
            pieces[-1] = replace(pieces[-1], pause=pieces[-1].pause + PAUSES[item.label])
    return pieces, places


def _perform(sentence: Sentence, phrases: list[list[int]], generated: Iterator[Clip], library: Library) -> Performance:
    pieces, places = _gather(sentence, phrases, generated, library)
    items = [sentence.items[phrase[0]] for phrase in places]
    clip = _one_clip(pieces, sentence, library)
    stored = clip if clip is pieces[0].clip and items[0].kind == "clip" else None
    if stored is None:
        recipe = sentence.model_dump(mode="json", exclude_defaults=True, exclude={"refinement"})
        clip = replace(clip, settings={**clip.settings, "sentence": recipe})
    owners, gaps = list[int](), list[str]()
    for piece, phrase, item in zip(pieces, places, items, strict=True):
        owners += (own := _owners(piece, phrase))
        gaps += ["joined"] + ["generated" if item.kind == "gloss" else "recorded"] * (len(own) - 1)
    lefts = dict.fromkeys(places[piece][0] for piece in other_handed(pieces))
    recordings = {
        (i.file, i.label): p.clip for i, p in zip(items, pieces, strict=True) if i.kind in ("clip", "lexicon")
    }
    learned = any(item.kind == "gloss" for item in items) and library.header(sentence.model).gates
    again = partial(_sample_refined, sentence, phrases, library) if learned else None
    spans = len(clip.spans)
    return Performance(
        clip.unrefined(), tuple(owners[:spans]), tuple(gaps[1:spans]), tuple(lefts), recordings, stored, again
    )


def _sample_refined(sentence: Sentence, phrases: list[list[int]], library: Library, refinement: Refinement) -> Clip:
    """A sentence that is spliced or joined after sampling is refined once more."""
    requests, sampling = _requests(sentence, phrases), (sentence.omega, sentence.steps, sentence.seed, sentence.frames)
    sampled = list(library.generator(sentence.model).sample(requests, *sampling, refinement, keep_raw=False))
    clip = _one_clip(_gather(sentence, phrases, iter(sampled), library)[0], sentence, library)
    return clip if clip is sampled[0] else refine(clip, refinement)


def _is_whole(pieces: list[Piece]) -> bool:
    """Whether there is nothing to join, trim or retime."""
    return len(pieces) == 1 and (pieces[0].trim, pieces[0].speed, pieces[0].pause) == (None, 1, 0)


def _one_clip(pieces: list[Piece], sentence: Sentence, library: Library) -> Clip:
    first = pieces[0]
    if _is_whole(pieces):
        return first.clip.unrefined().mirrored() if first.mirror != sentence.mirror else first.clip
    joiner, padding = library.joiner(sentence.transitions), cast("Padding", sentence.padding)
    return joiner.join(
        pieces, sentence.gap, sentence.trim, sentence.seed, "off", mirror=sentence.mirror, padding=padding
    )


def _pieces(sentence: Sentence, phrase: list[int], generated: Iterator[Clip], library: Library) -> list[Piece]:
    item = sentence.items[phrase[0]]
    speed, trim = item.speed, item.trim
    if item.kind == "spelled":
        first, *rest = spell(item.label, library.lexicon(item.file, sentence.language))
        return [
            replace(p, speed=speed, mirror=item.mirror)
            for p in (replace(first, gap=item.gap, seed=item.gap_seed), *rest)
        ]
    if item.kind == "gloss":
        clip, speed = _glosses(sentence, phrase).assemble(generated), 1.0
        trim = trim if isinstance(trim, bool) else None
    elif item.kind == "lexicon":
        clip = library.clip(item, sentence.language)
        kept = trim if isinstance(trim, tuple) and trim[1] <= len(clip) else sign_frames(clip)
        clip = replace(clip, spans=(Span(item.label, *kept, "lexicon"),), glosses=())
    else:
        clip = library.clip(item)
    return [Piece(clip, trim, item.gap, speed, item.mirror, seed=item.gap_seed)]


def _owners(piece: Piece, phrase: list[int]) -> list[int]:
    if len(phrase) > 1:
        return phrase
    start, end = piece.trim if isinstance(piece.trim, tuple) else (0, len(piece.clip))
    return phrase * max(1, len(piece.clip.spans_within(start, end)))
