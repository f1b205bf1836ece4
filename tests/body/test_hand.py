import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from signstudio.core.body import hand
from signstudio.core.body.skeleton import LEFT, SIDES


def random_angles(count, seed=0):
    return np.random.default_rng(seed).uniform(hand.LOWEST, hand.HIGHEST, (count, 21))


@pytest.mark.parametrize("side", SIDES)
def test_joints_give_back_the_pose_that_made_them(side):
    angles, rotation = random_angles(200), Rotation.random(200, random_state=0).as_matrix()
    pose = hand.hand_pose(hand.hand_joints(angles, side, rotation, 0.17) + 1, side)
    assert np.allclose(pose.angles, angles)
    assert np.allclose(pose.rotation, rotation)
    assert np.allclose(pose.length, 0.17)


def test_a_flat_hand_has_its_length_and_the_left_mirrors_the_right():
    assert np.allclose(hand.hand_joints(hand.handshape(), length=0.2)[12], [0, 0, 0.2])
    assert np.allclose(hand.hand_joints(hand.RELAXED, LEFT), hand.hand_joints(hand.RELAXED) * [-1, 1, 1])


def test_any_points_give_a_possible_hand():
    points = np.random.default_rng(0).normal(size=(50, 21, 3))
    points[0] = 0
    pose = hand.hand_pose(points)
    assert ((pose.angles >= hand.LOWEST) & (pose.angles <= hand.HIGHEST)).all()
    assert np.allclose(np.linalg.det(pose.rotation), 1)


def test_the_thumb_reaches_every_fingertip():
    joints = hand.hand_joints(random_angles(1500))
    for tip in (8, 12, 16, 20):
        assert np.linalg.norm(joints[:, None, 4] - joints[:200, tip], axis=-1).min() < 0.003


def test_the_jacobian_matches_small_steps():
    angles = random_angles(1)[0]
    joints, jacobian = hand.hand_jacobian(angles)
    for step in np.eye(21):
        moved = (hand.hand_joints(angles + 1e-6 * step) - joints)[1:].reshape(5, 4, 3)[:, 1:] / 1e-6
        assert np.allclose(moved, np.einsum("dh,dhjc->djc", hand.by_digit(step), jacobian), atol=1e-6)


@pytest.mark.parametrize("side", SIDES)
def test_hinging_leaves_a_possible_hand_alone_and_straightens_a_kinked_finger(side):
    hands = hand.hand_joints(random_angles(200), side, Rotation.random(200, 0).as_matrix())
    np.testing.assert_allclose(hand.hinged(hands, side), hands, atol=1e-7)

    flat, kinked = hand.hand_joints(hand.handshape(), side), hand.hand_joints(hand.handshape(index_pip=-25), side)
    np.testing.assert_allclose(hand.hinged(kinked, side), flat, atol=1e-7)
    kinked = flat.copy()
    kinked[11:13] = flat[10] + Rotation.from_euler("x", 20, degrees=True).apply(flat[11:13] - flat[10])
    np.testing.assert_allclose(hand.hinged(kinked, side), flat, atol=1e-7)
