"""The command line, with the time that Python takes to start."""

from pathlib import Path

import numpy as np
from benchmarks.clock import command, row, seconds, spelled, timed

from signstudio.core import Generator, save


def run(folder: Path, takes: list[Path]) -> None:
    generator, clip, out = Generator.load(), folder / "a.pose", ("-o", folder / "out.h5", "--overwrite")
    save(clip, generator.generate("HELLO"))
    timed("`--help`", lambda: command("--help"), 5, "0.3 s")
    timed("`inspect` one clip", lambda: command("inspect", clip), 3, "1 s")
    timed("`convert` one clip", lambda: command("convert", clip, *out), 3, "1 s")
    timed("`join` five clips", lambda: command("join", *[clip] * 5, *out), 2)
    single = timed("`generate` one sentence", lambda: command("generate", "HELLO TEACHER THANK-YOU", *out), 2)
    for count in (100, 1000):
        lines, peaks = np.random.default_rng(0).choice(generator.vocabulary, (count, 3)), []
        (listed := folder / "lines.txt").write_text("\n".join(map(" ".join, lines)), encoding="utf-8")
        time = seconds(lambda listed=listed, peaks=peaks: peaks.append(command("generate", "--from", listed, *out)))
        result = f"{spelled(time)}, {count * single / time:.0f}× a command each; {peaks[0]:.0f} MB"
        row(f"`generate --from`, {count:,} sentences of three signs", result, "2×, flat memory")
    if takes:
        timed("`prepare` the folders given", lambda: command("prepare", *takes, *out), 1, "10 s")
