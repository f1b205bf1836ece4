"""What captions say, and when."""

from typing import NamedTuple

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.tiers import TEXT, Annotation, tiers_of


class Cue(NamedTuple):
    text: str
    start: int
    end: int  # exclusive


def cues(clip: Clip, kind: str) -> list[Cue]:
    """The typed sentences for `kind` "text", or a cue for each sign for "glosses"."""
    if kind == "text":
        timed = tiers_of(clip).get(TEXT) or [Annotation(clip.text, 0, clip.seconds)]
        found = [Cue(text, round(start * clip.fps), round(end * clip.fps)) for text, start, end in timed]
    elif kind == "glosses":
        found = [Cue(span.label, span.start, span.end) for span in clip.spans]
    else:
        found = []
    return [cue._replace(text=" ".join(cue.text.split())) for cue in found if cue.text.strip()]
