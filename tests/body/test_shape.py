import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from signstudio.core.body.shape import HANDS, HEAD, PARTS, TORSO, body_shape
from signstudio.core.body.skeleton import FINGERTIPS, NOSE, REST_POSE, RIGHT


def test_the_nose_and_the_fingertips_lie_on_the_skin():
    shape = body_shape(REST_POSE)
    assert abs(shape.nearest(REST_POSE[[NOSE]], HEAD).distance) < 0.001
    assert abs(shape.nearest(REST_POSE[FINGERTIPS[:5]], HANDS[RIGHT]).distance).max() < 0.003


def test_distances_are_signed_and_lead_to_the_skin():
    near = body_shape(REST_POSE).nearest(np.array([[0, -0.2, 0.15], [0, -0.2, 0.1]]), TORSO)
    assert near.distance == pytest.approx([0.03, -0.02], abs=1e-6)
    assert near.point == pytest.approx(np.array([[0, -0.2, 0.12]] * 2), abs=1e-6)
    assert [PARTS[part].label for part in near.part] == ["torso", "torso"]


def test_the_front_is_on_the_skin_and_missing_outside_the_outline():
    shape = body_shape(REST_POSE)
    picture = np.array([[0, 0.28], [0.04, 0.18], [0, 0.135], [0.1, -0.15], [0.15, 0.25]])
    depth = shape.front(picture)
    assert np.isnan(depth).tolist() == [False] * 4 + [True]
    assert abs(shape.nearest(np.column_stack([picture, depth])[:4]).distance).max() < 0.002


def test_the_head_turns_about_the_nose():
    turn = Rotation.from_euler("yxz", [50, 20, -10], degrees=True)
    still, turned = body_shape(REST_POSE), body_shape(REST_POSE, turn.as_quat())
    expected = REST_POSE[NOSE] + turn.apply(still.starts[HEAD] - REST_POSE[NOSE])
    assert turned.starts[HEAD] == pytest.approx(expected, abs=1e-6)
    assert turned.starts[TORSO] == pytest.approx(still.starts[TORSO])


def test_a_smaller_body_has_the_same_shape_at_its_own_size():
    shapes = body_shape(np.stack([REST_POSE, 0.6 * REST_POSE]))
    for adult, child in shapes:
        assert child == pytest.approx(0.6 * adult, abs=1e-6)
