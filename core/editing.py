"""Edits that keep a clip's spans and observed mask in step with its joints."""

from dataclasses import replace

import numpy as np

from signstudio.core.body import skeleton
from signstudio.core.body.retarget import retarget
from signstudio.core.cleanup.rest import dominant_side, signing_range
from signstudio.core.clip import Clip, check_frames
from signstudio.core.errors import InputError
from signstudio.core.timing import resample, smooth


def mirrored(clip: Clip) -> Clip:
    lengths = None if clip.lengths is None else clip.lengths[skeleton.MIRRORED]
    observed = clip.observed[:, skeleton.MIRRORED]
    return replace(clip, joints=skeleton.mirror(clip.joints), observed=observed, lengths=lengths, raw=None)


def right_handed(clip: Clip) -> Clip:
    return mirrored(clip) if dominant_side(clip.joints) == skeleton.LEFT else clip


def cut(clip: Clip, start: int, end: int) -> Clip:
    kept = tuple(
        replace(span, start=max(span.start, start) - start, end=min(span.end, end) - start)
        for span in clip.spans_within(start, end)
    )
    return replace(clip, joints=clip.joints[start:end], observed=clip.observed[start:end], spans=kept, raw=None)


def cut_seconds(clip: Clip, start: float, end: float) -> Clip:
    """An `end` of 0 is the clip's own."""
    first, last = round(start * clip.fps), round(end * clip.fps) or len(clip)
    if first >= len(clip):
        raise InputError(f"a sign should start {start:g} s into {clip.name}, which is shorter")
    return cut(clip, first, max(last, first + 1))


def retimed(clip: Clip, fps: float, speed: float = 1.0) -> Clip:
    """The clip at another frame rate, played `speed` times as fast."""
    frames = max(1, round(len(clip) * fps / clip.fps / speed))
    if frames == len(clip):
        return clip if fps == clip.fps else replace(clip, fps=fps)
    check_frames(frames)
    ratio = frames / len(clip)
    joints = smooth(clip.joints, 0.3 / ratio, 1) if ratio < 0.6 else clip.joints  # or dropped frames would alias
    starts = [min(round(span.start * ratio), frames - 1) for span in clip.spans]
    spans = tuple(
        replace(s, start=a, end=max(round(s.end * ratio), a + 1)) for s, a in zip(clip.spans, starts, strict=True)
    )
    observed = clip.observed[np.linspace(0, len(clip) - 1, frames).round().astype(int)]
    return replace(clip, joints=resample(joints, frames), fps=fps, spans=spans, observed=observed, raw=None)


def on_body(clip: Clip, lengths: np.ndarray) -> Clip:
    """The same signing by a body with these bone lengths."""
    return replace(clip, joints=retarget(clip.joints, clip.reference_lengths(), lengths), lengths=lengths, raw=None)


def sign_frames(clip: Clip) -> tuple[int, int]:
    """The frames that trimming keeps: the clip's spans if it has any, else what lies between the rests."""
    return (clip.spans[0].start, clip.spans[-1].end) if clip.spans else signing_range(clip.joints, clip.fps)
