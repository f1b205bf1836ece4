import runpy
from pathlib import Path

import numpy as np
import pytest

from signstudio.core.body.shape import HEAD, TORSO, body_shape
from tests.bodies import SAMPLES, needs_data

REVIEW = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "starters" / "review.py"))


def american_take(path, change):
    """A right hand that is raised for a second, and then spoiled by `change`."""
    points = np.full((40, 75, 3), np.nan)
    points[:, [11, 12, 15, 16]] = [[0.56, 0.4, 0], [0.44, 0.4, 0], [0.58, 0.75, 0], [0.42, 0.75, 0]]
    points[:, 16, 1] = np.interp(np.arange(40), [5, 10, 30, 35], [0.75, 0.3, 0.3, 0.75])
    points[:, 54:] = points[:, [16]]
    if change:
        points[change[0]] = change[1]
    np.savez(path, landmarks=points, fps=20)
    return REVIEW["Row"]("ase", path, "SIGN")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (None, ""),
        ((np.s_[:], np.nan), "no body is found"),
        ((np.s_[:, [16, 54], 1], 0.75), "no hand is raised"),
        ((np.s_[12:28, 54:], np.nan), "a raised hand is mostly lost"),
        ((np.s_[18:21, 54:, 1], 0.75), "the arm is mistracked"),
    ],
)
def test_a_badly_tracked_american_take_is_left_out_with_its_reason(tmp_path, change, fault):
    assert REVIEW["fault"](american_take(tmp_path / "a.npz", change)) == fault


@needs_data
def test_a_french_take_loses_the_sign_before_it_and_keeps_its_face():
    rows = {row.gloss: row for row in REVIEW["rows"]("fsl", SAMPLES.parent)}
    assert sum(not REVIEW["fault"](row) for row in rows.values()) >= 540
    dog = REVIEW["take"](rows["CHIEN"])
    assert (dog.name, dog.language, dog.glosses, len(dog.spans)) == ("CHIEN", "fsl", ("CHIEN",), 1)
    assert dog.joints[:, [4, 7], 1].max() < -0.1  # the sign before is made at the shoulder
    assert dog.face is not None


@needs_data
@pytest.mark.parametrize(("language", "gloss", "parts"), [("fsl", "GARÇON", HEAD), ("ase", "BODY", TORSO)])
def test_a_take_that_is_known_to_touch_does(language, gloss, parts):
    (row,) = (row for row in REVIEW["rows"](language, SAMPLES.parent) if row.gloss == gloss)
    take = REVIEW["take"](row)
    gaps = body_shape(take.joints, take.head).nearest(take.joints[:, 8:], parts).distance
    assert gaps[take.spans[0].start : take.spans[0].end].min() < 0.02
