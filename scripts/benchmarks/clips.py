"""Refining, joining, lexicons and files, through Python."""

from pathlib import Path

import numpy as np
from benchmarks.clock import scaling, timed

from signstudio.core import Clip, Generator, Joiner, Lexicon, audit, load, refine, save

MINUTE = 1500  # frames


def run(folder: Path) -> None:
    generator, joiner = Generator.load(), Joiner.load()
    short = generator.generate("HELLO TEACHER THANK-YOU", frames=120, refiner="off")
    long = Clip(np.resize(short.joints, (100_000, 50, 3)), lengths=short.lengths)
    timed("`exact` and audit, 120 frames", lambda: audit(refine(short)), 51, "3 ms")
    timed("`exact` and audit, 100,000 frames", lambda: audit(refine(long)), 5, "0.5 s")
    signs = [Clip(clip.joints) for clip in generator.sample(generator.vocabulary[:50])]
    scaling("join {} clips", lambda count: joiner.join(signs[:count]), 5, 9)

    clips = {minutes: refine(Clip(long.joints[: minutes * MINUTE])) for minutes in (1, 10)}
    for extension in ("h5", "skels", "pose", "bvh", "glb"):
        paths = {minutes: folder / f"{minutes}.{extension}" for minutes in clips}
        scaling(
            f"write {{}} minutes of .{extension}", lambda n, paths=paths: save(paths[n], clips[n], overwrite=True), 1, 2
        )
        scaling("read them", lambda minutes, paths=paths: load(paths[minutes]), 1, 2)
    timed("write 120 frames of .mp4", lambda: save(folder / "a.mp4", short))

    save(folder / "a.pose", signs[0])
    for size in (3000, 30_000):
        (folder / str(size)).mkdir()
        for number in range(size):
            (folder / str(size) / f"SIGN{number}.pose").hardlink_to(folder / "a.pose")
    scaling("open a lexicon of {} clips", lambda size: Lexicon(folder / str(size)), 3000)
