import numpy as np
import pytest

from signstudio.core.body.skeleton import REST_POSE, RIGHT, SIDES
from signstudio.core.clip.rest import signing_range

FPS = 25
HANGING, LAP, WAIST, CHEST = -0.58, -0.3, -0.42, -0.05


def moving(frames, heights, sides=(RIGHT,), rest=HANGING, wiggle=0.03):
    """Wrists that pass through these heights at these frames, while the fingers wiggle."""
    t = np.arange(frames[-1] + 1)
    joints = np.tile(REST_POSE, (len(t), 1, 1))
    for side in SIDES:
        height = np.interp(t, frames, heights) if side in sides else np.full(len(t), rest)
        joints[:, np.r_[side.wrist, side.hand], 1] += (height - REST_POSE[side.wrist, 1])[:, None]
        joints[:, side.finger("index", 3), 0] += wiggle * np.sin(t)
    return joints


def near(found, start, end):
    return abs(found[0] - start) <= 3 and abs(found[1] - end) <= 3


@pytest.mark.parametrize("rest", [HANGING, LAP])
def test_rest_is_found_at_both_ends(rest):
    joints = moving([0, 10, 15, 40, 45, 55], [rest, rest, CHEST, CHEST, rest, rest], rest=rest)
    assert near(signing_range(joints, FPS), 15, 40)


def test_a_clip_that_is_all_sign_is_kept_whole():
    assert signing_range(moving([0, 10, 20], [CHEST, 0.1, -0.2]), FPS) == (0, 21)


def test_a_clip_may_begin_on_the_way_up_and_end_in_a_lap():
    joints = moving([0, 3, 25, 30, 50], [-0.25, CHEST, CHEST, LAP, LAP], rest=LAP)
    assert near(signing_range(joints, FPS), 3, 25)


def test_the_tail_of_the_sign_before_is_left_out():
    joints = moving([0, 3, 7, 15, 20, 45, 50, 55], [CHEST, CHEST, HANGING, HANGING, CHEST, CHEST, HANGING, HANGING])
    assert near(signing_range(joints, FPS), 20, 45)


def test_a_glitch_at_rest_is_not_the_start_of_the_sign():
    joints = moving([0, 10, 15, 40, 45, 55], [HANGING, HANGING, CHEST, CHEST, HANGING, HANGING])
    joints[2] = joints[30]
    assert near(signing_range(joints, FPS), 15, 40)


def test_a_low_hold_belongs_to_the_sign():
    heights = [HANGING, HANGING, CHEST, CHEST, WAIST, WAIST, HANGING, HANGING]
    assert near(signing_range(moving([0, 10, 15, 20, 25, 35, 38, 45], heights), FPS), 15, 35)
    cut_short = moving([0, 5, 10, 20], [CHEST, CHEST, WAIST, WAIST], SIDES)
    assert signing_range(cut_short, FPS) == (0, 21)


def test_a_frozen_pose_is_cut_short_but_moving_fingers_are_not():
    path = [0, 10, 15, 25, 75, 80, 85], [HANGING, HANGING, -0.2, CHEST, CHEST, HANGING, HANGING]
    assert near(signing_range(moving(*path, wiggle=0), FPS), 15, 35)
    assert near(signing_range(moving(*path), FPS), 15, 75)


def test_bent_arms_are_a_rest_even_if_they_dip_lower_on_the_way_back():
    bent = -0.41
    heights = [bent, bent, CHEST, CHEST, bent - 0.06, bent - 0.03, bent - 0.03]
    assert near(signing_range(moving([0, 20, 25, 45, 51, 55, 90], heights, SIDES), FPS), 24, 46)
