import numpy as np
import pytest

from signstudio.core import Clip
from signstudio.core.body.head import head_from_angles
from signstudio.core.body.skeleton import RIGHT, bone_lengths
from signstudio.core.clip.editing import on_body
from signstudio.core.evaluation.metrics.motion import change
from tests.refiner.poses import HANDSHAPES, gaps, hand_on_chest, moving, posed, stacked

AT_THE_CHEEK = posed(wrist=(-0.12, 0.07, 0.125), shape=HANDSHAPES["one"], x=-90)
TOUCHES = {
    "chest": Clip(hand_on_chest(0)[None]),
    "other hand": Clip(stacked(0)[None]),
    "turned head": Clip(AT_THE_CHEEK[None], head=head_from_angles(np.radians([20]))),
}


def other_body(clip, body, hands):
    return clip.reference_lengths() * np.repeat([body, hands], [8, 42])


@pytest.mark.parametrize("touch", TOUCHES)
@pytest.mark.parametrize(("body", "hands"), [(1.15, 0.8), (0.9, 1.2)])
def test_what_touched_still_touches_on_another_body(touch, body, hands):
    clip = TOUCHES[touch]
    moved = on_body(clip, lengths := other_body(clip, body, hands))
    assert abs(gaps(clip)[0]) < 0.005
    assert gaps(moved) == pytest.approx(gaps(clip), abs=0.003)
    assert bone_lengths(moved.joints[0]) == pytest.approx(lengths, abs=1e-5)


def test_a_hand_that_touches_nothing_keeps_its_place_and_one_that_arrives_does_so_smoothly():
    clip = moving(lambda share: hand_on_chest(0.15 * share - 0.15))
    moved = on_body(clip, other_body(clip, 1, 1.3))
    assert moved.joints[0, RIGHT.wrist] == pytest.approx(clip.joints[0, RIGHT.wrist], abs=1e-4)
    assert change(moved.joints[:, [RIGHT.wrist]], 2).max() < 2 * change(clip.joints[:, [RIGHT.wrist]], 2).max()
