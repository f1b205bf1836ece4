"""Writes a clip's captions as WebVTT or SubRip."""

from html import escape
from pathlib import Path

from signstudio.core.clip.clip import Clip
from signstudio.core.scene.captions import Caption, captions_of
from signstudio.core.scene.shot import Shot
from signstudio.core.support.errors import InputError

# SubRip has no escapes, and players take these for markup, so they become look-alikes.
_SUBRIP = str.maketrans("<>{}", "\u2039\u203a()")


def write(path: Path, clip: Clip, shot: Shot | None) -> None:
    """The typed sentences, unless the shot asks for glosses or the clip has no text."""
    sentences = [] if shot and shot.captions == "glosses" else captions_of(clip, "text")
    untimed = [Caption(" ".join(" ".join(clip.glosses).split()), 0, len(clip))] if clip.glosses else []
    if not (found := sentences or captions_of(clip, "glosses") or untimed):
        raise InputError(f"{clip.name} has no text and no glosses to caption")
    web = path.suffix == ".vtt"
    blocks = ["WEBVTT\n"] if web else []
    for number, caption in enumerate(found, start=1):
        start, end = (_clock(frame / clip.fps, "." if web else ",") for frame in (caption.start, caption.end))
        text = escape(caption.text, quote=False) if web else caption.text.translate(_SUBRIP)
        blocks.append(f"{number}\n{start} --> {end}\n{text}\n")
    path.write_text("\n".join(blocks), encoding="utf-8")


def _clock(seconds: float, point: str) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds // 1000:02}{point}{milliseconds % 1000:03}"
