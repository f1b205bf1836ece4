"""Writes the view as MP4, GIF or PNG."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from signstudio.core.clip.clip import Clip
from signstudio.core.scene.shot import Shot
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report

GIF_FPS = 25  # its frames last whole hundredths of a second
MAX_GIF_SECONDS = 120  # it is built in memory


def write(path: Path, clip: Clip, shot: Shot | None) -> None:
    shot = shot or Shot()
    panes = shot.panes(clip)

    def painted(frames: Iterable[int]) -> Iterator[Image.Image]:
        for frame in frames:
            report("Drawing", frame / len(clip))
            yield shot.paint(panes, frame)

    match path.suffix:
        case ".png":
            middle = (clip.spans[0].start + clip.spans[0].end) // 2 if clip.spans else len(clip) // 2
            frame = middle if shot.frame is None else shot.frame
            if not 0 <= frame < len(clip):
                raise InputError(f"the clip has frames 0 to {len(clip) - 1}, not {frame}")
            shot.paint(panes, frame).save(path)
        case ".gif":
            if clip.seconds > MAX_GIF_SECONDS:
                raise InputError(f"a GIF is written for up to {MAX_GIF_SECONDS} seconds; use MP4")
            shown = np.arange(max(1, round(clip.seconds * GIF_FPS))) * clip.fps / GIF_FPS
            pictures = (p.quantize(method=Image.Quantize.FASTOCTREE) for p in painted(shown.astype(int).tolist()))
            next(pictures).save(path, save_all=True, append_images=pictures, duration=1000 // GIF_FPS, loop=0)
        case _:
            _write_movie(path, painted(range(len(clip))), clip.fps)


def _write_movie(path: Path, pictures: Iterator[Image.Image], fps: float) -> None:
    import av  # slow to import, and only movies need it

    first = next(pictures)
    with av.open(str(path), "w", options={"movflags": "faststart"}) as movie:
        video = movie.add_stream("h264", Fraction(fps).limit_denominator(1001), {"crf": "18", "preset": "veryfast"})
        codec = video.codec_context
        codec.width, codec.height, codec.pix_fmt = *first.size, "yuv420p"
        for picture in chain([first], pictures):
            movie.mux(video.encode(av.VideoFrame.from_image(picture)))
        movie.mux(video.encode())
