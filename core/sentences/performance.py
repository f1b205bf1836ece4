"""A sentence before the refiner, and where each of its items went."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.refine import refine
from signstudio.core.refiner.refinement import Refinement
from signstudio.core.sentences.fetch import Fetched
from signstudio.core.sentences.joining.pieces import other_handed
from signstudio.core.sentences.sentence import Sentence
from signstudio.core.support.timing import resample


@dataclass(frozen=True, eq=False)
class Performance:
    clip: Clip
    sentence: Sentence
    fetched: tuple[Fetched, ...]
    stored: Clip | None = None  # the file's clip, if the sentence is just that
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

    @cached_property
    def owners(self) -> tuple[int, ...]:
        """For each span, its item's place in the sentence."""
        return tuple(place for each in self.fetched for place in each.owners)[: len(self.clip.spans)]

    @cached_property
    def extents(self) -> dict[int, tuple[int, int]]:
        """The frames of each sign, by its place in the sentence. A clip with no spans is one sign."""
        found: dict[int, tuple[int, int]] = {}
        for span, place in zip(self.clip.spans, self.owners, strict=True):
            start = found[place][0] if place in found else span.start
            found[place] = start, span.end
        return found or {self.fetched[0].part.places[0]: (0, len(self.clip))}

    @cached_property
    def gap_origins(self) -> tuple[str, ...]:
        """For each transition between spans: generated, joined or recorded."""
        origins = []
        for each in self.fetched:
            within = "generated" if each.part.generated else "recorded"
            origins += ["joined"] + [within] * (len(each.owners) - 1)
        return tuple(origins[1 : len(self.clip.spans)])

    @cached_property
    def other_handed(self) -> tuple[int, ...]:
        """The places of items that lead with the other hand, and may want mirroring."""
        pieces = other_handed([piece for piece, _ in self.fetched])
        return tuple(dict.fromkeys(self.fetched[piece].part.places[0] for piece in pieces))

    @cached_property
    def recordings(self) -> dict[tuple[str, str], Clip]:
        """Each clip or lexicon sign as it was read, by its item's file and label."""
        recorded = ((part.first, piece) for piece, part in self.fetched if part.first.kind in ("clip", "lexicon"))
        return {(item.file, item.label): piece.clip for item, piece in recorded}

    def kept_frames(self, place: int) -> tuple[int, int] | None:
        """The frames of a sign that are in use, counted as its `trim` counts them. None if it cannot be trimmed."""
        item = self.sentence.items[place]
        if item.kind == "gloss":
            start, end = self.extents[place]
            first = item.trim[0] if isinstance(item.trim, tuple) else 0
            return first, first + max(round((end - start) * item.speed), 1)
        if item.kind in ("clip", "lexicon"):
            piece = next(piece for piece, part in self.fetched if place in part.places)
            return piece.kept_frames(self.sentence.trim and bool(self.clip.spans))
        return None
