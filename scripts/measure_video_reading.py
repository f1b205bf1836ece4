"""Time some videos to landmarks, beside pose-format's video_to_pose on each in turn, and count the hands found.

The other program needs: pip install simple-video-utils
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
from pose_format import Pose

from signstudio.core.formats import video

HAND_ROOTS = [33, 54]


def timed(work: Callable[[], int]) -> np.ndarray:
    """Seconds on the clock, seconds of processor time with that of child processes, and the hands found."""
    clock, processor = time.perf_counter(), sum(os.times()[:4])
    hands = work()
    return np.array([time.perf_counter() - clock, sum(os.times()[:4]) - processor, hands])


def ours(paths: list[Path], folder: Path) -> int:
    with patch.dict(os.environ, SIGNSTUDIO_CACHE=str(folder)):  # an empty cache
        video.track_ahead(paths)
        return sum(np.isfinite(video.landmarks(path)[0][:, HAND_ROOTS, 0]).sum() for path in paths)


def theirs(paths: list[Path], folder: Path) -> int:
    hands, output = 0, folder / "landmarks.pose"
    for path in paths:
        command = [Path(sys.executable).with_name("video_to_pose"), "--format", "mediapipe", "-i", path, "-o", output]
        subprocess.run(command, check=True, capture_output=True)
        pose = Pose.read(output.read_bytes()).get_components(["LEFT_HAND_LANDMARKS", "RIGHT_HAND_LANDMARKS"])
        hands += (pose.body.confidence[:, 0, [0, 21]] > 0).sum()
    return hands


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+")
    paths = parser.parse_args().videos
    with tempfile.TemporaryDirectory() as folder:
        other, own = timed(lambda: theirs(paths, Path(folder))), timed(lambda: ours(paths, Path(folder)))
    for name, (clock, processor, hands) in (("video_to_pose", other), ("signstudio", own)):
        print(f"{name:14} {clock:5.1f} s on the clock, {processor:5.1f} s of processor time, {hands:.0f} hands")
    print(f"{other[0] / own[0]:.2f} times as fast on the clock, and {other[1] / own[1]:.2f} by processor time")


if __name__ == "__main__":
    main()
