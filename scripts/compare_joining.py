"""Join the same clips with signstudio and with spoken-to-signed 0.4.0 (`pip install spoken-to-signed`)."""

import argparse
import contextlib
import io
import tempfile
import time
from pathlib import Path

import numpy as np
import spoken_to_signed
from pose_format import Pose
from spoken_to_signed.gloss_to_pose import concatenate_poses

from signstudio.core import Clip, Joiner, audit, load
from signstudio.core.body.skeleton import WRISTS
from signstudio.core.evaluation.metrics.motion import change

COLUMNS = "Time, ms", "Peak wrist acceleration, cm/frame²", "Mean wrist jerk, cm/frame³", "Frames breaking a limit, %"
LETTERS = Path(spoken_to_signed.__path__[0]) / "assets" / "fingerspelling_lexicon" / "ase"


def reloaded(pose: Pose) -> Clip:
    """The peer's output on our skeleton, through the clean-up that our own input had."""
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder) / "joined.pose").open("wb") as file:
            pose.write(file)
        return load(path)[0]


def roughness(clip: Clip) -> list[float]:
    """Peak acceleration and mean jerk of the faster wrist in the camera plane, and the share of broken frames."""
    wrists = 100 * clip.joints[:, WRISTS, :2]
    report = audit(clip)
    return [change(wrists, 2).max(), change(wrists, 3).max(axis=1).mean(), 100 * report.broken_frames / len(clip)]


def compared(folder: Path = LETTERS, count: int = 40) -> dict[str, np.ndarray]:
    """For each way of joining, the median milliseconds and `roughness`."""
    files, joiner, rng = sorted(folder.glob("*.pose")), Joiner.load(), np.random.default_rng(0)
    sentences = [rng.choice(files, 5, replace=False) for _ in range(count)]
    rows: dict[str, list[list[float]]] = {"spoken-to-signed": [], "signstudio": [], "signstudio, refiner off": []}
    for chosen in sentences:
        poses, clips = [Pose.read(file.read_bytes()) for file in chosen], [load(file)[0] for file in chosen]
        for name, refiner in zip(rows, (None, "exact", "off"), strict=True):
            began = time.perf_counter()
            with contextlib.redirect_stdout(io.StringIO()):
                joined = joiner.join(clips, refiner=refiner) if refiner else concatenate_poses(poses)
            milliseconds = 1000 * (time.perf_counter() - began)
            rows[name].append([milliseconds, *roughness(joined if refiner else reloaded(joined))])
    return {name: np.median(measured, axis=0) for name, measured in rows.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=LETTERS, help="Holistic .pose files with faces")
    parser.add_argument("--sentences", type=int, default=40)
    arguments = parser.parse_args()
    print("| |", " | ".join(COLUMNS), "|\n" + "|---" * 5 + "|")
    for name, medians in compared(arguments.folder, arguments.sentences).items():
        print(f"| {name} |", " | ".join(f"{value:.2f}" for value in medians), "|")


if __name__ == "__main__":
    main()
