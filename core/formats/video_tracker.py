"""The process that runs MediaPipe Holistic over a video: python -m ...video_tracker VIDEO OUT.npz."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np

from signstudio.core.formats.video import SAFE_OPENING

LONGEST_SIDE = 960  # pixels; MediaPipe's own crops are smaller still
FASTEST = 60.0  # frames a second that are tracked


def frame_times(path: Path) -> np.ndarray:
    with av.open(str(path), options=SAFE_OPENING, metadata_errors="ignore") as movie:
        video = movie.streams.video[0]
        stamps = [p.pts if p.pts is not None else p.dts or 0 for p in movie.demux(video) if p.size and not p.is_discard]
        return np.sort(stamps) * float(video.time_base or 0)


def even_frames(times: np.ndarray) -> tuple[np.ndarray, float]:
    """Which of the video's frames is nearest to each tick of a steady rate, and that rate."""
    if len(times) < 2:
        return np.zeros(1, int), FASTEST
    steps = np.diff(times)
    usual = steps[steps < 1.25 * np.median(steps) + 1e-3].mean()  # the mean undoes the rounding of time stamps
    fps = min(float(f"{1 / usual:.4g}"), FASTEST)
    ticks = times[0] + np.arange(round((times[-1] - times[0]) * fps) + 1) / fps
    return np.interp(ticks, times, np.arange(len(times))).round().astype(int), fps


def pictures(path: Path) -> Iterator[np.ndarray]:
    """Upright RGB frames with square pixels."""
    with av.open(str(path), options=SAFE_OPENING, metadata_errors="ignore") as movie:
        video = movie.streams.video[0]
        for frame in movie.decode(video):
            width = frame.width * float(video.sample_aspect_ratio or 1)
            shrink = min(1, LONGEST_SIDE / max(width, frame.height))
            picture = frame.to_ndarray(width=round(width * shrink), height=round(frame.height * shrink), format="rgb24")
            yield np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)))


def _points(found: Any, count: int) -> np.ndarray:
    return np.array([(p.x, p.y, p.z) for p in found.landmark]) if found else np.full((count, 3), np.nan)


def track(path: Path, output: Path) -> None:
    print("done 0", flush=True)
    from mediapipe.python.solutions.holistic import Holistic

    times = frame_times(path)
    chosen, fps = even_frames(times)
    points, wanted = np.full((len(times), 75 + 478, 3), np.nan, np.float32), set(chosen.tolist())
    with Holistic(model_complexity=1, refine_face_landmarks=True) as holistic:
        for index, picture in enumerate(pictures(path)):
            if index in wanted:
                seen = holistic.process(picture)
                parts = ((seen.pose_landmarks, 33), (seen.left_hand_landmarks, 21), (seen.right_hand_landmarks, 21))
                points[index] = np.concatenate([_points(*part) for part in (*parts, (seen.face_landmarks, 478))])
                print("done", (index + 1) / len(times), flush=True)
    np.savez(output, points=points[chosen], fps=fps, aspect=picture.shape[1] / picture.shape[0])


if __name__ == "__main__":
    track(*map(Path, sys.argv[1:3]))
