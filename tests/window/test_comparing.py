from dataclasses import replace

import numpy as np
from PIL import Image

from signstudio.core import Generator, audit, refine, save
from signstudio.core.body.skeleton import WRISTS
from signstudio.core.clip.editing import retimed
from signstudio.core.scene.shot import Shot
from tests.test_stored import STORED


def table(user):
    cells = user.window.compare.table
    rows = [
        [cell.text() for across in range(3) if (cell := cells.item(down, across))] for down in range(cells.rowCount())
    ]
    return {name: values for name, *values in rows}


def test_each_comparison_shows_what_it_names(user, generator):
    user.paste("BOOK")
    user.panel("Compare")
    result = generator.generate("BOOK")
    user.set("Shows", "Paper against exact")
    assert (user.left.title.text(), user.right.title.text()) == ("Refiner on: paper", "Refiner on: exact")
    assert np.array_equal(user.other.joints, refine(result.unrefined(), "paper", limits=result.limits).joints)
    assert table(user)["Violations"] == [str(audit(user.other).count), "0"]
    apart = 100 * np.linalg.norm(user.other.joints - result.joints, axis=-1)[:, WRISTS]
    assert table(user)["Wrists apart"] == [f"{apart.mean():.1f} cm, at most {apart.max():.1f}"]

    user.set("Shows", "Another ω")
    user.set("Other ω", 3.0)
    assert user.left.title.text() == "ω = 3"
    assert np.array_equal(user.other.joints, generator.generate("BOOK", omega=3).joints)
    user.set("Shows", "Another seed")
    user.set("Other seed", 7)
    assert np.array_equal(user.other.joints, generator.generate("BOOK", seed=7).joints)
    assert np.array_equal(user.clip.joints, result.joints)


def test_two_models_are_compared_on_the_glosses_that_both_know(user, generator):
    model = STORED / "generator-1.safetensors"
    user.panel("Compare")
    user.set("Shows", "Another model")
    user.will_choose(model)
    user.click("Open")
    assert "could not be made: unknown glosses: HELLO" in user.notices.text
    assert user.left.title.text() == "Refiner off"
    user.paste("DOG")
    assert (user.left.title.text(), user.right.title.text()) == ("Model: generator-1", "Model: starter")
    assert np.array_equal(user.other.joints, Generator.load(model).generate("DOG").joints)


def test_a_recording_runs_at_its_own_speed_until_it_is_aligned(user, generator, tmp_path):
    book = generator.generate("BOOK")
    save(tmp_path / "slow.h5", replace(retimed(book, 50, speed=0.5), name="slow"))
    user.paste("BOOK")
    user.panel("Compare")
    user.set("Shows", "A recording")
    user.will_choose(tmp_path / "slow.h5")
    user.click("Open")
    user.playhead.stop_at(20)
    assert (user.left.title.text(), user.left.view.frame, user.playhead.frames) == (
        "Recording: slow",
        40,
        2 * len(book),
    )
    user.playhead.seek(len(book) + 5)
    assert user.right.view.frame == len(book) - 1
    lengths = table(user)["Length"]

    user.set("Align in time", True)
    user.playhead.seek(20)
    assert abs(user.left.view.frame - 81) <= 3
    assert user.playhead.frames == len(book)
    assert float(table(user)["Wrists apart"][0].split()[0]) < 1
    assert table(user)["Length"] == lengths


def test_a_picture_of_both_sides_shows_the_present_comparison(user, tmp_path):
    user.session.compare(against="seed", seed=3)
    user.wait()
    user.playhead.stop_at(25)
    user.export(tmp_path / "both", "PNG, side by side (*.png)")
    save(tmp_path / "left.png", user.other, shot=Shot(frame=25))
    both, left = (np.asarray(Image.open(tmp_path / name))[60:] for name in ("both.png", "left.png"))
    assert np.array_equal(both[:, :500], left)
    assert not np.array_equal(both[:, 500:], left)


def test_a_ghost_lays_one_side_over_the_other(user):
    user.session.compare(against="seed", seed=3)
    user.wait()
    user.playhead.stop_at(25)
    user.click("Ghost")
    assert not user.left.isVisible()
    assert "ghost of Seed 3" in user.right.title.text()
    before = user.pixels(user.right.view)
    user.session.compare(seed=4)
    user.wait()
    assert (np.abs(user.pixels(user.right.view) - before).max(axis=-1) > 30).sum() > 300


def test_the_best_take_is_picked_from_a_strip(user, generator):
    user.paste("BOOK")
    strip = user.window.transport.takes
    user.window.transport.tabs.setCurrentIndex(2)
    user.wait(for_all=True)
    third = generator.generate("BOOK", seed=2)
    assert np.array_equal(strip.cards[2].canvas.report.clip.joints, third.joints)
    assert strip.cards[2].facts.text() == f"{audit(third.unrefined()).count} raw violations"
    user.click("Use Seed 2")
    assert np.array_equal(user.clip.joints, third.joints)
    assert strip.cards[2].use.text() == "✓ Seed 2"

    strip.varied.setCurrentText("ω")
    user.wait(for_all=True)
    user.click(strip.cards[3].compare)
    assert np.array_equal(user.other.joints, generator.generate("BOOK", omega=3, seed=2).joints)
    assert np.array_equal(user.other.joints, strip.cards[3].canvas.report.clip.joints)
    user.paste("DOG")
    assert strip.cards[3].canvas.report is None  # rather than a take of the old sentence
