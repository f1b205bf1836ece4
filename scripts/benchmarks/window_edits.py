"""How soon the window shows each kind of edit, in a short sentence and in a long passage."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from benchmarks.clock import row
from benchmarks.driver import Driver, spread
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from signstudio.app.window.stage.handles import Handle
from signstudio.core.languages.pack import load_language, starter_glosses
from signstudio.core.sentences.corrections.kinds import Handshape

SIGNS, REPEATS, MOVES = (5, 100), 3, 20
LEFT_BUTTON = Qt.MouseButton.LeftButton
Timings = Iterator[tuple[str, float]]  # what was done, and its seconds


def edits(driver: Driver) -> None:
    """Each repeat has other words, so that nothing it times was worked out before."""
    in_both = sorted(set(starter_glosses(load_language("ase"))) & set(starter_glosses(load_language("ins"))))
    rng, seconds = random.Random(0), {signs: defaultdict(list) for signs in SIGNS}
    driver.choose_language("ins")
    driver.choose_signer("human")  # it is built the first time, and read from the cache after that
    signers = ("human", "mannequin") if driver.studio.cast.choice == "human" else ("skeleton", "mannequin")
    driver.choose_signer("mannequin")
    for signs in SIGNS * REPEATS:
        driver.choose_language("ase")
        driver.shown(partial(driver.write, rng.choices(in_both, k=signs)))
        for kind in (_correcting, _writing_a_face, _exporting_captions, partial(_switching, signers)):
            driver.rest()
            for name, taken in kind(driver):
                seconds[signs][name].append(taken)
    few, many = SIGNS
    for name in seconds[few]:
        row(f"{name}, in {few} / {many} signs", f"{spread(seconds[few][name])} / {spread(seconds[many][name])}")


def _correcting(driver: Driver) -> Timings:
    corrector, view, places = driver.studio.corrector, driver.window.stage.right.view, driver.session.sentence.signs
    driver.studio.show_sign(places[len(places) // 2])
    driver.window.menus["correct"].trigger()
    driver.rest(0.5)  # the palette draws its pictures
    yield "giving a hand another shape", driver.shown(partial(corrector.add, Handshape(name="V")))
    driver.rest()
    wrist = Handle(corrector.side, "wrist").place(view.shown.joints)
    x, y, _ = view.camera.project(wrist, view.width(), view.height())
    pointer = QPoint(round(x), round(y))
    QTest.mousePress(view, LEFT_BUTTON, pos=pointer)
    for _ in range(MOVES):
        pointer += QPoint(3, 2)
        yield "dragging a handle, each move", driver.repainted(partial(QTest.mouseMove, view, pointer))
    assert driver.studio.dragging.preview is not None, "the handle was missed"
    yield "letting the handle go", driver.shown(partial(QTest.mouseRelease, view, LEFT_BUTTON, pos=pointer))
    driver.window.docks.bring_up("Sentence")


def _writing_a_face(driver: Driver) -> Timings:
    faces = driver.studio.faces
    start, end = faces.selected_frames()
    yield "adding a face range", driver.shown(partial(faces.add, "nod", start, end))
    driver.rest()
    yield "moving a face range", driver.shown(partial(faces.move, start + 5, end + 5))


def _exporting_captions(driver: Driver) -> Timings:
    documents, path, began = driver.studio.documents, driver.home / "captions.vtt", time.perf_counter()
    path.unlink(missing_ok=True)
    documents.export(path, overwrite=False)
    driver.until(lambda: not documents.worker.busy)
    assert path.exists(), "no captions were written"
    yield "exporting captions", time.perf_counter() - began


def _switching(signers: tuple[str, str], driver: Driver) -> Timings:
    for signer in signers:
        yield f"switching to the {signer}", driver.choose_signer(signer)
    driver.rest()
    began = time.perf_counter()
    driver.studio.documents.choose_language("ins")
    driver.until(lambda: driver.session.language == "ins")
    driver.shown(lambda: None)
    yield "switching language", time.perf_counter() - began
