"""Reads sign videos through MediaPipe. It runs in a process of its own, since its libraries clash with Qt's."""

import hashlib
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import av
import numpy as np
from platformdirs import user_cache_path

from signstudio.core.clip.clip import Clip
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.mediapipe import from_fractions
from signstudio.core.support.atomic import write_bytes
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report

CACHE_VERSION = 2
MAX_SECONDS = 3600
# Containers only: playlists and the like can name other files and addresses.
SAFE_OPENING = {"format_whitelist": "mov,mp4,matroska,webm,avi", "protocol_whitelist": "file"}
INSTALL = (
    'reading video needs MediaPipe. In signstudio\'s folder, with Python 3.11 or 3.12, run: pip install ".[video]"'
)


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    _check(path)
    with path.open("rb") as file:
        key = hashlib.file_digest(file, "sha256").hexdigest()
    cached = user_cache_path("signstudio") / f"landmarks-{CACHE_VERSION}-{key}.npz"
    with tempfile.TemporaryDirectory() as folder:
        tracked = cached if cached.exists() else _track(path, Path(folder) / "landmarks.npz")
        with np.load(tracked, allow_pickle=False) as stored:
            points, fps, aspect = stored["points"], float(stored["fps"]), float(stored["aspect"])
        if tracked != cached:
            _remember(tracked, cached)
    hints = replace(hints, fps=hints.fps or fps, aspect=hints.aspect or aspect)
    clip = from_fractions(points[:, :75], hints, ["Tracked by MediaPipe."], face=points[:, 75:])
    yield replace(clip, source=replace(clip.source, format="video"))


def _check(path: Path) -> None:
    """Refuse what is no whole video before MediaPipe takes its seconds to start."""
    try:
        with av.open(str(path.resolve()), options=SAFE_OPENING, metadata_errors="ignore") as movie:
            if not movie.streams.video:
                raise InputError("it has no picture")
            if (movie.duration or 0) > MAX_SECONDS * av.time_base:
                raise InputError(f"videos are read up to {MAX_SECONDS // 60} minutes")
            video = movie.streams.video[0]
            packets = [packet.pts or 0 for packet in movie.demux(video) if packet.size and not packet.is_corrupt]
            found = float((max(packets, default=0) - min(packets, default=0)) * (video.time_base or 0))
            promised = (movie.duration or 0) / av.time_base if len(movie.streams) == 1 else 0
            if not packets or len(packets) < 0.98 * video.frames or (not video.frames and found < 0.9 * promised - 0.2):
                raise InputError(f"it is cut off after {len(packets)} frames")
    except av.FFmpegError as error:
        raise InputError("not a video that can be read, or one that is cut off") from error


def _track(path: Path, output: Path) -> Path:
    if find_spec("mediapipe") is None:
        raise InputError(INSTALL)
    command = [sys.executable, "-P", "-m", "signstudio.core.formats.video_tracker", str(path.resolve()), str(output)]
    with (
        output.with_suffix(".log").open("w+", errors="replace") as log,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, text=True) as tracker,
    ):
        try:
            for line in tracker.stdout or ():
                if line.startswith("done "):
                    report(f"Tracking {path.name}", float(line.removeprefix("done ")))
        except BaseException:
            tracker.kill()
            raise
        if tracker.wait():
            log.seek(0)
            raise InputError(f"tracking failed: {''.join(log.read().strip().splitlines()[-1:])}")
    return output


def _remember(tracked: Path, cached: Path) -> None:
    with suppress(OSError, InputError):  # without a cache, the video is only tracked again
        cached.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(cached, tracked.read_bytes())
