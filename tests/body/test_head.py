import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.body.head import (
    compose_turns,
    head_angles,
    head_from_angles,
    head_from_matrices,
    head_matrices,
    mirror_head,
)

ANGLES = np.random.default_rng(0).uniform(-1.2, 1.2, (50, 3))


def test_angles_matrices_and_quaternions_agree_with_scipy():
    head, expected = head_from_angles(*ANGLES.T), Rotation.from_euler("YXZ", ANGLES).as_matrix()
    assert np.allclose(head_matrices(head), expected, atol=1e-5)
    assert np.allclose(head_angles(head), ANGLES, atol=1e-5)
    assert np.allclose(head_from_matrices(expected), head, atol=1e-5)
    assert np.allclose(head_matrices(compose_turns(head, head[::-1])), expected @ expected[::-1], atol=1e-5)


def test_positive_angles_look_left_look_down_and_lean_right():
    assert head_matrices(head_from_angles(yaw=0.3))[0, 2] > 0
    assert head_matrices(head_from_angles(pitch=0.3))[1, 2] < 0
    assert head_matrices(head_from_angles(roll=0.3))[0, 1] < 0


def test_a_mirror_reverses_yaw_and_roll():
    assert np.allclose(head_angles(mirror_head(head_from_angles(*ANGLES.T))), ANGLES * [-1, 1, -1], atol=1e-5)
