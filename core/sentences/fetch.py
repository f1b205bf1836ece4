"""Gets the signing for each part of a sentence: from the generator, a lexicon, a file, or by spelling."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from signstudio.core.clip.clip import Clip, Span
from signstudio.core.refiner.refinement import Refinement
from signstudio.core.sentences.joining.pieces import Piece
from signstudio.core.sentences.library import Library
from signstudio.core.sentences.plan import Part
from signstudio.core.sentences.sampling import Sampler
from signstudio.core.sentences.sentence import Sentence
from signstudio.core.sentences.spelling import spell


class Fetched(NamedTuple):
    """A piece, and the part that it is for. Only a word spelled from a lexicon has several."""

    piece: Piece
    part: Part

    @property
    def owners(self) -> tuple[int, ...]:
        """For each span that the piece will have once it is joined, its item's place in the sentence."""
        if self.part.generated:
            return self.part.places
        spans = self.piece.clip.spans_within(*self.piece.kept_frames(trim=False))
        return self.part.places * max(len(spans), 1)


def fetch(
    parts: Sequence[Part], sentence: Sentence, library: Library, each_step: Refinement | None = None
) -> list[Fetched]:
    """`each_step` is for a generator that refines while it samples."""
    fetched = []
    for part in parts:
        if part.generated:
            pieces = [_generated(part, Sampler.of(sentence, library, each_step))]
        elif part.first.kind == "spelled":
            pieces = _spelled(part, sentence, library)
        else:
            pieces = [_recorded(part, sentence, library)]
        pieces[0] = replace(pieces[0], gap=part.first.gap, seed=part.first.gap_seed)
        pieces[-1] = replace(pieces[-1], pause=part.pause)
        fetched += [Fetched(piece, part) for piece in pieces]
    return fetched


def _generated(part: Part, sampler: Sampler) -> Piece:
    """Its signs come at their own speeds, and cut to their own frames."""
    item = part.first
    return Piece(sampler.sample(part), item.trim if isinstance(item.trim, bool) else None, mirror=item.mirror)


def _spelled(part: Part, sentence: Sentence, library: Library) -> list[Piece]:
    item = part.first
    letters = spell(item.label, library.recordings.lexicon(item.file, sentence.language))
    return [replace(letter, speed=item.speed, mirror=item.mirror) for letter in letters]


def _recorded(part: Part, sentence: Sentence, library: Library) -> Piece:
    item = part.first
    piece = Piece(library.recordings.clip(item, sentence.language), item.trim, speed=item.speed, mirror=item.mirror)
    if item.kind == "clip":
        return piece
    sign = replace(piece, trim=item.trim or True).kept_frames()  # the span is the sign, even if its rest is kept
    return replace(piece, clip=library.memo.call(_labelled, piece.clip, Span(item.label, *sign, "lexicon")))


def _labelled(clip: Clip, span: Span) -> Clip:
    return replace(clip, spans=(span,), glosses=())
