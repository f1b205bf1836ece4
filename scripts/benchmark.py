"""Time the features through Python, the command line and the window. Run it on an idle machine."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from signstudio.core import Clip, Generator, Joiner, Lexicon, audit, load, refine, save

SENTENCE = "HELLO TEACHER THANK-YOU"


def timed(name: str, work: Callable[[], object], repeats: int = 1, target: str = "") -> None:
    """The median of `repeats` runs; if there are several, one more goes first to warm up."""
    seconds = []
    for _ in range(repeats + (repeats > 1)):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    median = float(np.median(seconds[-repeats:]))
    print(f"| {name} | {f'{median:.2f} s' if median >= 1 else f'{1000 * median:.3g} ms'} | {target} |", flush=True)


def python_calls(generator: Generator, folder: Path) -> None:
    words, joiner = np.random.default_rng(0).choice(generator.vocabulary, (1000, 3)).tolist(), Joiner.load()
    timed("generate 120 frames, refined", lambda: generator.generate(SENTENCE, frames=120), 21, "100 ms")
    timed("generate 60 glosses, refined", lambda: generator.generate(generator.vocabulary[:60]), 3)
    timed("generate 1,000 sentences in batches, refined", lambda: [refine(clip) for clip in generator.sample(words)])
    short = generator.generate(SENTENCE, frames=120, refiner="off")
    long = Clip(np.resize(short.joints, (100_000, 50, 3)), lengths=short.lengths)
    timed("refine and audit 120 frames", lambda: audit(refine(short)), 51)
    timed("refine and audit 100,000 frames", lambda: audit(refine(long)), 3)
    signs = [Clip(clip.joints) for clip in generator.sample(generator.vocabulary[:50])]
    timed("join 5 clips", lambda: joiner.join(signs[:5]), 21)
    timed("join 50 clips", lambda: joiner.join(signs), 5)

    minute = refine(Clip(long.joints[:1500]))
    for extension in ("h5", "skels", "pose", "bvh", "glb"):
        path = folder / f"minute.{extension}"
        timed(f"write a minute of .{extension}", lambda path=path: save(path, minute, overwrite=True), 3)
        timed(f"read a minute of .{extension}", lambda path=path: load(path), 3)
    timed("write 120 frames of .mp4", lambda: save(folder / "a.mp4", short))
    (lexicon := folder / "lexicon").mkdir()
    save(folder / "a.pose", signs[0])
    for number in range(3000):
        (lexicon / f"SIGN{number}.pose").hardlink_to(folder / "a.pose")
    timed("open a lexicon of 3,000 clips", lambda: Lexicon(lexicon), 3, "2 s")


def commands(folder: Path, takes: list[Path]) -> None:
    def run(*arguments: object) -> Callable[[], object]:
        command = [sys.executable, "-m", "signstudio.app", *map(str, arguments)]
        return lambda: subprocess.run(command, check=True, capture_output=True)

    clip, out = folder / "a.pose", ("-o", folder / "out.h5", "--overwrite")
    timed("`--help`", run("--help"), 5)
    timed("`inspect` one clip", run("inspect", clip), 5)
    timed("`convert` one clip", run("convert", clip, *out), 5)
    timed("`generate` one sentence", run("generate", SENTENCE, *out), 3)
    timed("`join` five clips", run("join", *[clip] * 5, *out), 3)
    if takes:
        timed("`prepare` the folders given", run("prepare", *takes, *out))


def window() -> None:
    from PySide6.QtCore import QEventLoop
    from PySide6.QtWidgets import QApplication

    from signstudio.app.window.launch import open_window

    application, main = QApplication([]), open_window([])
    session, values = main.session, iter(np.linspace(0.1, 0.9, 200).tolist())

    def shown(change: Callable[[], object]) -> Callable[[], None]:
        def act() -> None:
            change()
            while session.worker.busy:
                application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            application.processEvents()

        return act

    shown(lambda: main.playhead.play(False))()
    timed("window: draw the next frame on both sides", shown(lambda: main.playhead.seek(main.playhead.frame + 1)), 99)
    timed("window: show a new gate", shown(lambda: session.change_refinement(gate_angle=next(values))), 21)
    timed("window: show a new ω", shown(lambda: session.change(omega=1 + next(values))), 21)
    main.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("takes", type=Path, nargs="*", help="folders to time `prepare` on")
    parser.add_argument("--no-window", action="store_true", help="for a machine with no display")
    arguments = parser.parse_args()
    print("| Work | Time | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        python_calls(Generator.load(), Path(folder))
        commands(Path(folder), arguments.takes)
    if not arguments.no_window:
        window()


if __name__ == "__main__":
    main()
