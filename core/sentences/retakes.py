"""Re-rolls or trims single signs of a generated phrase, and leaves the others as they were.

The network attends across signs, so new noise for one would move its neighbours. Instead the phrase is always sampled
plain, each re-roll is sampled in a short phrase of its own, and only its frames are spliced in.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.models.generator.cue import Cue
from signstudio.core.sentences.joining.seams import blend_seams
from signstudio.core.support.timing import bridge

SHORTEST_FADE = 4  # frames; a shorter transition cannot hide a change of take, so its seams are blended


@dataclass(frozen=True)
class Phrase:
    cues: Sequence[Cue]
    trims: Sequence[tuple[int, int] | None]  # the frames of each sign to keep, counted at its usual speed
    fixed_length: bool = False  # then a re-roll retimes every sign, and nothing is spliced

    def requests(self) -> list[list[Cue]]:
        """What to sample, in the order that `assemble` takes it."""
        if self.fixed_length:
            return [list(self.cues)]
        plain = [replace(cue, seed=0, gap_seed=0) for cue in self.cues]
        asked = [plain]
        for place, cue in enumerate(self.cues):
            before, after = plain[max(place - 1, 0) : place], plain[place + 1 : place + 2]
            if cue.seed:
                asked.append([*before, replace(cue, gap_seed=0), *after])
            if cue.gap_seed and place:
                asked += [[*before, plain[place]], [*before, replace(cue, seed=0)]]
        return asked

    def assemble(self, sampled: Iterator[Clip]) -> Clip:
        clip = next(sampled)
        if len(self.requests()) == 1 and not any(self.trims):
            return clip
        parts, detours, touched = _segments(clip), {}, set[int]()  # the way in, a sign, a way, ..., the way out
        for place, cue in enumerate(() if self.fixed_length else self.cues):
            if cue.seed:
                way_in, parts[2 * place + 1], way_out = _segments(next(sampled))[2 * bool(place) :][:3]
                parts[2 * place] = _faded(parts[2 * place], way_in)
                parts[2 * place + 2] = _faded(way_out, parts[2 * place + 2])
                touched |= {2 * place, 2 * place + 2}
            if cue.gap_seed and place:
                usual, other = (_segments(next(sampled))[2] for _ in range(2))
                detours[2 * place] = other - usual
        touched |= self._trim(parts)
        for way, detour in detours.items():
            parts[way] = parts[way] + np.sin(np.pi * _phases(len(detour))) ** 2 * detour
        return _joined(clip, parts, touched | detours.keys())

    def _trim(self, parts: list[np.ndarray]) -> set[int]:
        """Cut the signs, bridge their new ends, and say which ways that changed."""
        ways = set()
        for place, (cue, trim) in enumerate(zip(self.cues, self.trims, strict=True)):
            if trim:
                sign = parts[2 * place + 1]
                start = min(round(trim[0] / cue.speed), len(sign) - 1)
                end = max(round(trim[1] / cue.speed), start + 1)
                parts[2 * place + 1] = sign[start:end]
                ways |= {way for way, cut in ((2 * place, start > 0), (2 * place + 2, end < len(sign))) if cut}
        for way in (way for way in ways if len(parts[way])):
            before = parts[way - 1] if way else parts[way][:1]
            after = parts[way + 1] if way + 1 < len(parts) else parts[way][-1:]
            parts[way] = bridge(before, after, len(parts[way]))
        return ways


def _segments(clip: Clip) -> list[np.ndarray]:
    return np.split(clip.motion(), [edge for span in clip.spans for edge in (span.start, span.end)])


def _phases(frames: int) -> np.ndarray:
    return (np.arange(1, frames + 1, dtype=np.float32) / (frames + 1))[:, None]


def _faded(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first + np.sin(np.pi / 2 * _phases(len(first))) ** 2 * (second - first)


def _joined(clip: Clip, parts: list[np.ndarray], mixed: set[int]) -> Clip:
    edges = np.cumsum([0, *map(len, parts)]).tolist()
    spans = tuple(replace(span, start=edges[2 * n + 1], end=edges[2 * n + 2]) for n, span in enumerate(clip.spans))
    joined = clip.with_motion(np.concatenate(parts), spans)
    seams = [edges[way + side] for way in mixed if len(parts[way]) < SHORTEST_FADE for side in (0, 1)]
    return blend_seams(joined, seams) if seams else joined
