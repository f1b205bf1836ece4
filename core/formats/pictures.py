"""Writes a clip as MP4, WebM, GIF or PNG."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from signstudio.core.clip.clip import Clip
from signstudio.core.scene.film import Film
from signstudio.core.scene.shot import Shot
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report

DRAWING_THREADS = 2
GIF_FPS = 25  # its frames last whole hundredths of a second
MAX_GIF_PIXELS = 900_000_000  # it is built in memory; this is two minutes at the usual size
SEE_THROUGH = (".webm", ".png")
_CODECS = {
    ".mp4": ("h264", {"crf": "18", "preset": "veryfast"}),
    ".webm": ("libvpx-vp9", {"crf": "24", "b": "0", "deadline": "realtime", "cpu-used": "7", "row-mt": "1"}),
}
_BT709, _TV_RANGE = 1, 1  # FFmpeg's numbers for the colours that players assume in HD video


def write(path: Path, clip: Clip, shot: Shot | None) -> None:
    film = Film(clip, shot)
    if film.background is None and path.suffix not in SEE_THROUGH:
        raise InputError(f"a {path.suffix} file cannot be transparent; use {' or '.join(SEE_THROUGH)}")
    {".png": _write_still, ".gif": _write_gif}.get(path.suffix, _write_movie)(path, film)


def _drawn(film: Film, frames: Iterable[int]) -> Iterator[np.ndarray]:
    """Software OpenGL places vertices on one core only, so two threads draw frames in turn."""
    with ThreadPoolExecutor(DRAWING_THREADS, "drawing") as pool:
        ahead = deque[Future[np.ndarray]]()
        for frame in frames:
            report("Drawing", frame / len(film))
            ahead.append(pool.submit(film.picture, frame))
            if len(ahead) > DRAWING_THREADS:
                yield ahead.popleft().result()
        yield from (picture.result() for picture in ahead)


def _write_still(path: Path, film: Film) -> None:
    spans = film.clip.spans
    middle = (spans[0].start + spans[0].end) // 2 if spans else len(film) // 2
    frame = middle if film.shot.frame is None else film.shot.frame
    if not 0 <= frame < len(film):
        raise InputError(f"the clip has frames 0 to {len(film) - 1}, not {frame}")
    Image.fromarray(film.picture(frame)).convert("RGBA" if film.background is None else "RGB").save(path)


def _write_gif(path: Path, film: Film) -> None:
    """One palette serves every frame, so that what stands still neither flickers nor takes up room."""
    hundredths = max(round(100 / min(film.shot.fps or GIF_FPS, 50)), 2)
    longest = MAX_GIF_PIXELS / (film.size[0] * film.size[1]) * hundredths / 100
    if film.clip.seconds > longest:
        raise InputError(f"a GIF of this size is written for up to {longest:.0f} seconds; use MP4")
    count = max(1, round(film.clip.seconds * 100 / hundredths))
    frames = (np.arange(count) * film.clip.fps * hundredths / 100).astype(int).tolist()
    samples = np.vstack([film.picture(frame)[::2, ::2, :3] for frame in frames[count // 12 :: -(-count // 6)]])
    palette = Image.fromarray(samples).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    pictures = (
        Image.fromarray(pixels).convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
        for pixels in _drawn(film, frames)
    )
    next(pictures).save(path, save_all=True, append_images=pictures, duration=10 * hundredths, loop=0)


def _write_movie(path: Path, film: Film) -> None:
    import av  # slow to import, and only movies need it

    name, settings = _CODECS[path.suffix]
    layout = "yuva420p" if film.background is None else "yuv420p"
    with av.open(str(path), "w", options={"movflags": "faststart"} if path.suffix == ".mp4" else {}) as movie:
        video: Any = movie.add_stream(name, Fraction(film.clip.fps).limit_denominator(1001), settings)
        codec, converter = video.codec_context, av.video.reformatter.VideoReformatter()
        codec.width, codec.height, codec.pix_fmt = *film.size, layout
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        for pixels in _drawn(film, range(len(film))):
            frame = av.VideoFrame.from_numpy_buffer(pixels, "rgba")
            converted = converter.reformat(frame, format=layout, dst_colorspace=_BT709, dst_color_range=_TV_RANGE)
            movie.mux(video.encode(converted))
        movie.mux(video.encode())
