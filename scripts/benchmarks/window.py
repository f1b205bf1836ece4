"""How the real window feels: launch, playback, sliders, stalls and memory. It needs a display, such as Xvfb."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

SIZES = ((1366, 768), (1920, 1080))
LAUNCHES, MOVES, REGENERATIONS = 5, 30, 1000


def row(work: str, result: str, target: str = "") -> None:
    print(f"| window: {work} | {result} | {target} |", flush=True)


def spread(seconds: list[float]) -> str:
    return f"{1000 * median(seconds):.0f} ms (slowest {1000 * max(seconds):.0f})"


class Driver:
    """Opens the window as the command does, and watches its event loop with a timer that is due every 2 ms."""

    def __init__(self, home: Path) -> None:
        from PySide6.QtCore import QEvent, QObject, Qt, QTimer

        import signstudio.app.cli  # noqa: F401 (the command pays for this too)
        from signstudio.app.window.launch import open_window, start_qt

        self.home, self.application = home, start_qt()
        self.window = open_window([], home)
        self.drawn, self.studio, self.session = time.time(), self.window.studio, self.window.studio.session
        self.stall, self._beaten, self.painted = 0.0, time.perf_counter(), list[tuple[object, int]]()
        self._heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._beat)
        self._heart.start()
        view, painted = self.window.stage.right.view, self.painted

        class Watcher(QObject):
            def eventFilter(self, _: QObject, event: QEvent) -> bool:
                if event.type() == QEvent.Type.Paint:
                    painted.append((id(view.report), view.frame))
                return False

        view.installEventFilter(Watcher(view))

    def _beat(self) -> None:
        now = time.perf_counter()
        self.stall, self._beaten = max(self.stall, now - self._beaten), now

    def until(self, done: Callable[[], object]) -> None:
        from PySide6.QtCore import QEvent, QEventLoop

        while not done():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            self.application.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def rest(self, seconds: float = 0.0, until_idle: bool = True) -> None:
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end and not (until_idle and self.studio.busy))

    def shown(self, change: Callable[[], object]) -> float:
        """Seconds until the result of a change is on the screen."""
        began = time.perf_counter()
        change()
        self.painted.clear()
        self.until(
            lambda: (now := self.session.current) and self.painted and self.painted[-1][0] == id(now.right.report)
        )
        return time.perf_counter() - began

    def move(self, name: str, value: float) -> float:
        from PySide6.QtWidgets import QSlider

        (slider,) = (s for s in self.window.settings.findChildren(QSlider) if s.accessibleName() == name)
        return self.shown(lambda: slider.setValue(round(100 * value)))

    def scrub(self, moves: int = 200) -> list[float]:
        """Seconds for each move of the mouse along the ruler, until both panes are drawn."""
        from PySide6.QtCore import QPoint, Qt
        from PySide6.QtTest import QTest

        ruler, seconds = self.window.transport.ruler, []
        QTest.mousePress(ruler, Qt.MouseButton.LeftButton, pos=QPoint(ruler.gutter, 5))
        for move in range(moves):
            began = time.perf_counter()
            self.painted.clear()
            QTest.mouseMove(ruler, QPoint(ruler.gutter + (move + 1) * 13 % ruler.length, 5))
            self.until(lambda: self.painted)
            seconds.append(time.perf_counter() - began)
        QTest.mouseRelease(ruler, Qt.MouseButton.LeftButton)
        return seconds

    def close(self) -> None:
        self.session.history.setClean()
        self.window.close()


def launched(driver: Driver) -> None:
    driver.shown(lambda: None)
    signing = time.time()
    driver.rest()
    print(json.dumps([driver.drawn, signing, driver.stall]))


def launch() -> None:
    runs = []
    for _ in range(LAUNCHES):
        began = time.time()
        drawn, signing, stall = json.loads(_in_new_process("launched"))
        runs.append((drawn - began, signing - began, stall))
    drawn, signing, stalls = zip(*runs, strict=True)
    row("drawn after launch", f"{median(drawn):.2f} s", "1.5 s")
    row("signing after launch", f"{median(signing):.2f} s", "4 s")
    row("longest stall while the models load", f"{1000 * max(stalls):.0f} ms", "100 ms")


def feel(driver: Driver) -> None:
    playhead = driver.studio.playhead
    for width, height in SIZES:
        driver.window.resize(width, height)
        at = f"at {width}x{height}"
        playhead.play()
        driver.rest(0.5)
        playhead.seek(0)
        began = time.perf_counter()
        driver.painted.clear()
        driver.until(lambda: playhead.frame >= playhead.frames - 10)
        speed, drawn = playhead.frame / playhead.fps / (time.perf_counter() - began), len(set(driver.painted))
        row(f"playback {at}", f"{speed:.2f} of real speed, {drawn} of {playhead.frame} frames drawn", "real speed")
        for name, low, target in (("Angle gate", 0.2, "50 ms"), ("Guidance ω", 1.0, "150 ms")):
            seconds = []
            for move in range(MOVES):
                seconds.append(driver.move(name, low + move / 50))
                driver.rest(0.03)
            row(f"{name.lower()} moved while playing, {at}", spread(seconds), target)
        seconds = driver.scrub()
        row(f"both views with close-ups, {at}", f"{len(seconds) / sum(seconds):.0f} frames a second", "60")


def stalls(driver: Driver) -> None:
    import numpy as np
    from PySide6.QtTest import QTest

    from signstudio.core import Clip, save

    window, studio, found = driver.window, driver.studio, {}
    window.resize(*SIZES[0])
    driver.rest(0.5)
    short = driver.scrub()
    save(long := driver.home / "long.h5", Clip(np.resize(driver.session.current.raw.clip.joints, (15_000, 50, 3))))

    (lexicon := driver.home / "lexicon").mkdir()
    save(driver.home / "a.pose", driver.session.current.raw.clip)
    for number in range(3000):
        (lexicon / f"SIGN{number}.pose").hardlink_to(driver.home / "a.pose")

    def type_slowly() -> None:
        window.type_glosses()
        for key in "book dog, car thank-you":
            QTest.keyClick(window.gloss_box, key)
            driver.rest(0.1, until_idle=False)
        window.gloss_box.completions.popup().hide()

    work = {
        "opening 3,000 signs": lambda: window.files.open([lexicon]),
        "typing": type_slowly,
        "changing the theme": window.menus["light"].trigger,
        "re-rolling": window.menus["reroll"].trigger,
        "making takes": lambda: window.transport.tabs.setCurrentIndex(2),
        "leaving takes": lambda: window.transport.tabs.setCurrentIndex(0),
        **{f"opening {name}": window.docks[name].raise_ for name in ("Compare", "Train", "Joints")},
        "exporting": lambda: studio.documents.export(driver.home / "out.glb", overwrite=True),
        "exporting a movie": lambda: studio.documents.export(driver.home / "out.mp4", overwrite=True),
        "opening ten minutes": lambda: window.files.open([long]),
        "refining ten minutes": lambda: driver.session.change_refinement(gate_angle=0.5),
        "saving ten minutes": lambda: studio.documents.save(driver.home / "long.signstudio"),
    }
    studio.playhead.play()
    for name, act in work.items():
        driver.rest(0.05)
        driver.stall = 0.0
        act()
        driver.rest(0.3)
        found[name] = driver.stall
    worst = max(found, key=found.__getitem__)
    row(f"longest stall over {len(work)} kinds of work", f"{1000 * found[worst]:.0f} ms, {worst}", "100 ms")
    row("scrub a 5-second clip", spread(short))
    row("scrub a ten-minute clip", spread(driver.scrub()), "the same")


def memory(driver: Driver) -> None:
    def megabytes(field: str) -> float:
        return int(Path("/proc/self/status").read_text().partition(field)[2].split()[0]) / 1024

    driver.shown(
        lambda: driver.session.set_text("HELLO, TEACHER GOOD-MORNING")
    )  # the pause brings the transitions model
    driver.rest()
    row("memory with every starter loaded", f"{megabytes('VmHWM:'):.0f} MB at most", "1 GB")
    driver.studio.playhead.play(False)
    used = []
    for seed in range(1, REGENERATIONS + 1):
        driver.shown(lambda seed=seed: driver.session.change(seed=seed))
        used.append(megabytes("VmRSS:"))
    row("memory after 100, 500 and 1,000 regenerations", f"{used[99]:.0f}, {used[499]:.0f}, {used[-1]:.0f} MB", "flat")


IN_A_WINDOW = {part.__name__: part for part in (feel, stalls, memory, launched)}
PARTS = ["launch", "feel", "stalls"] + ["memory"] * (sys.platform == "linux")


def _in_new_process(part: str) -> str:
    return subprocess.run([sys.executable, __file__, part], check=True, stdout=subprocess.PIPE, text=True).stdout


def run() -> None:
    """Each part gets a process of its own, so that nothing is loaded or warm from before."""
    for part in PARTS:
        print(_in_new_process(part), end="", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["launch", *IN_A_WINDOW], help="by default, all of them")
    if (part := parser.parse_args().part) in IN_A_WINDOW:
        with tempfile.TemporaryDirectory() as home:
            IN_A_WINDOW[part](driver := Driver(Path(home)))
            driver.close()
    else:
        launch() if part else run()


if __name__ == "__main__":
    main()
