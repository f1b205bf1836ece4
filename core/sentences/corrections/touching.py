"""Brings a fingertip to a spot of the skin."""

from dataclasses import dataclass

import numpy as np

from signstudio.core.body.exact import refine_exact
from signstudio.core.body.limits import load_limits
from signstudio.core.body.shape import FOREARMS, HANDS, TRUNK, Shape, body_shape
from signstudio.core.body.skeleton import LEFT, RIGHT, Side
from signstudio.core.clip.clip import Clip
from signstudio.core.sentences.corrections.arms import depth_in_torso, restfulness, shifted, turned
from signstudio.core.sentences.corrections.kinds import Touch
from signstudio.core.sentences.corrections.spots import on_skin

HASTE = 0.2  # seconds: a frame counts as farther from the spot by the way that the fingertip goes in this time
ROUNDS = 4  # of moving the arm, and seeing where its limits then leave the fingertip
TILTS = np.radians(
    [0, 10, 20, 30, 40, 55, 75, 100]
)  # by which the hand may lean, to reach the spot and keep off the skin
STAYING_TRIED = 4  # frames on which a tilt is judged, if the fingertip is to stay
TILT_COST = 0.01  # metres of miss or overlap that are as bad as a radian of tilt
FLESH = np.array([23, *[14, 11, 9, 0], *[11, 9, 8, 0] * 4]) / 1000  # metres about each joint of a hand
GIVE = 0.003  # metres by which flesh yields
FORWARD = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Arm:
    side: Side
    tip: int  # the joint that is to touch
    lengths: np.ndarray
    carried: float  # the share of its forearm's turn that the hand takes

    def valid(self, joints: np.ndarray) -> np.ndarray:
        return refine_exact(joints.astype(float), self.lengths, load_limits("anatomical"))

    def posed(self, joints: np.ndarray, shift: np.ndarray, tilt: np.ndarray) -> np.ndarray:
        return turned(shifted(joints, self.side, shift, self.carried), self.side, np.broadcast_to(tilt, shift.shape))

    def depth(self, joints: np.ndarray, shape: Shape) -> np.ndarray:
        """(frames,) metres by which the hand or forearm is inside the head, the body or the other arm."""
        other = LEFT if self.side == RIGHT else RIGHT
        skin = shape.nearest(joints[:, self.side.hand], [*TRUNK, *HANDS[other], *FOREARMS[other]])
        return np.maximum((FLESH - skin.distance).max(axis=1), depth_in_torso(joints, self.side, shape))

    def aimed(self, joints: np.ndarray, target: np.ndarray, tilt: np.ndarray, rounds: int = ROUNDS) -> np.ndarray:
        """The shift of the wrist that brings the fingertip to its target."""
        wrist, pose = self.side.wrist, turned(joints, self.side, np.broadcast_to(tilt, (len(joints), 3)))
        for done in range(rounds):
            shift = pose[:, wrist] - joints[:, wrist] + target - pose[:, self.tip]
            if done + 1 < rounds:
                pose = self.valid(self.posed(joints, shift, tilt))
        return shift


def touching(clip: Clip, touch: Touch, weights: np.ndarray) -> np.ndarray:
    """The clip's joints with the touch made. It is aimed on the refined body, or the refiner would spoil it."""
    side, inside = touch.side, np.flatnonzero(weights == weights.max())
    arm = Arm(side, side.finger(touch.finger, 3), clip.reference_lengths(), restfulness(clip.joints[inside], side))
    valid = arm.valid(clip.joints)
    target, normal = on_skin(touch, valid, clip.head)

    tip = valid[:, arm.tip]
    speed = np.linalg.norm(np.diff(tip, axis=0, prepend=tip[:1]), axis=-1) * clip.fps
    moment = inside[(np.linalg.norm(target - tip, axis=-1) + HASTE * speed)[inside].argmin()]
    tried = inside[np.linspace(0, len(inside) - 1, STAYING_TRIED).astype(int)] if touch.stay else np.array([moment])
    head = None if clip.head is None else clip.head[tried]
    tilt, shift = _best_lean(arm, valid[tried], head, target[tried], normal[moment])
    if touch.stay:
        nearest_inside = np.clip(np.arange(len(clip)) - inside[0], 0, len(inside) - 1)
        shift = arm.aimed(valid[inside], target[inside], tilt)[nearest_inside]
    else:  # the rest of the movement must not pass through the skin
        shift = np.broadcast_to(shift, tip.shape)
        depth = arm.depth(arm.valid(arm.posed(valid, shift, tilt)), body_shape(valid, clip.head))
        shift = shift + np.maximum(depth - depth[moment], 0)[:, None] * normal

    shares = weights[:, None]
    moved = arm.posed(clip.joints + shares[..., None] * (valid - clip.joints), shares * shift, shares * tilt)
    return moved + shares[..., None] * (arm.valid(moved) - moved)


def _best_lean(
    arm: Arm, poses: np.ndarray, head: np.ndarray | None, targets: np.ndarray, normal: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The one tilt of the hand that best lets these poses reach their targets unhindered, and their wrists' shifts."""
    side, upright = arm.side, np.zeros(3)
    near = arm.posed(poses, arm.aimed(poses, targets, upright, 3), upright) if arm.carried else poses
    across = np.array([-side.sign, 0.0, 0.0])
    wrist_ways = [normal, FORWARD, FORWARD + across, across]  # off the skin, or away from its shoulder
    axes = np.cross((near[:, side.wrist] - near[:, arm.tip]).mean(axis=0), wrist_ways)
    axes /= np.linalg.norm(axes, axis=-1, keepdims=True) + 1e-9
    tilts = (TILTS[:, None, None] * axes).reshape(-1, 3)

    tilt_of, pose_of = np.indices((len(tilts), len(poses))).reshape(2, -1)  # every tilt with every pose
    shifts = arm.aimed(poses[pose_of], targets[pose_of], tilts[tilt_of])
    reached = arm.valid(arm.posed(poses[pose_of], shifts, tilts[tilt_of]))
    shape = body_shape(poses[pose_of], None if head is None else head[pose_of])
    overlap = np.maximum(arm.depth(reached, shape) - GIVE, 0)
    miss = np.linalg.norm(reached[:, arm.tip] - targets[pose_of], axis=-1)
    fault = (miss + overlap).reshape(len(tilts), -1).mean(axis=1)
    best = (fault + TILT_COST * np.linalg.norm(tilts, axis=-1)).argmin()
    return tilts[best], shifts[tilt_of == best]
