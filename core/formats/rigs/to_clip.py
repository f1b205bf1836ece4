"""Reads our 50 joints off a rig."""

import numpy as np

from signstudio.core.body.skeleton import FINGERS, NECK, NOSE, SHOULDERS, SIDES, WRISTS, Side
from signstudio.core.body.vectors import unit
from signstudio.core.clip.clip import Clip
from signstudio.core.formats.rigs.names import Arm, find, find_arm
from signstudio.core.formats.rigs.rig import Rig
from signstudio.core.formats.tracking.hands import fill_hand
from signstudio.core.formats.tracking.orient import orient

FINGERTIP = 0.85  # of the bone before it
NOSE_FROM_HEAD = (0.08, 0.28)  # shoulder widths up and forward
BIND_POSE_JUMP = 0.8  # shoulder widths that a wrist never moves in one frame of real motion


def rig_to_clip(rig: Rig, frames: int, fps: float, format: str, notes: list[str]) -> Clip:
    known: dict[int, np.ndarray] = {}
    points, observed = np.zeros((frames, 50, 3)), np.ones((frames, 50), bool)
    arms = {side: find_arm(rig, side) for side in SIDES}
    for side, arm in arms.items():
        _place_arm(rig, known, side, arm, points, observed)
    if (nose := find(rig, "nose")) is not None and (neck := find(rig, "neck")) is not None:
        points[:, NOSE], points[:, NECK] = (rig.world(bone, known)[:, :3, 3] for bone in (nose, neck))
    else:
        points[:, NECK] = points[:, SHOULDERS].mean(axis=1)
        points[:, NOSE] = _nose(rig, known, points)
    if any(len(chain) == 3 for arm in arms.values() for chain in arm.fingers.values()):
        notes.append("The rig has no fingertips; each was put at the end of its last bone.")
    notes += [
        f"The rig lacks fingers of the {s.name} hand, which is drawn relaxed."
        for s in SIDES
        if len(arms[s].fingers) < 5
    ]

    kept = _without_bind_pose(points, fps)
    if dropped := frames - len(points[kept]):
        notes.append(f"{dropped} frames of the rig's bind pose were left out.")
    clip = orient(points[kept], fps, format, "rig", notes, observed[kept])
    for side in SIDES:
        if len(arms[side].fingers) < 5:
            wrist, hand = clip.joints[:, side.wrist], clip.joints[:, side.hand]
            relaxed = fill_hand(hand, np.zeros(len(clip), bool), wrist - clip.joints[:, side.elbow], side)
            hand[:] = np.where(clip.observed[:, side.hand, None], hand, wrist[:, None] + relaxed)
    return clip


def _place_arm(
    rig: Rig, known: dict[int, np.ndarray], side: Side, arm: Arm, points: np.ndarray, observed: np.ndarray
) -> None:
    bones = {side.shoulder: arm.shoulder, side.elbow: arm.elbow, side.wrist: arm.wrist, side.root: arm.wrist}
    bones |= {side.finger(name, level): bone for name, chain in arm.fingers.items() for level, bone in enumerate(chain)}
    for joint, bone in bones.items():
        points[:, joint] = rig.world(bone, known)[:, :3, 3]
    for name in FINGERS:
        chain, tip = arm.fingers.get(name, []), side.finger(name, 3)
        if len(chain) == 3:  # a bone points the way that it is offset from its parent
            offset = np.append(FINGERTIP * rig.transforms[chain[2]][0, :3, 3], 1)
            points[:, tip] = (rig.world(chain[2], known) @ offset)[:, :3]
        observed[:, tip - 3 : tip + 1] = bool(chain)


def _nose(rig: Rig, known: dict[int, np.ndarray], points: np.ndarray) -> np.ndarray:
    """A point that turns with the head, and is straight before it on average."""
    head = find(rig, "head")
    if head is None:
        head = find(rig, "neck")
    neck, across = points[:, NECK], np.median(points[:, SHOULDERS[1]] - points[:, SHOULDERS[0]], axis=0)
    if head is None:  # up is then away from the elbows
        up = unit(np.median(2 * neck - points[:, 3] - points[:, 6], axis=0))
        return neck + 0.55 * np.linalg.norm(across) * up + NOSE_FROM_HEAD[1] * np.cross(across, up)
    world = rig.world(head, known)
    up = unit(np.median(world[:, :3, 3] - neck, axis=0))
    offset = NOSE_FROM_HEAD[0] * np.linalg.norm(across) * up + NOSE_FROM_HEAD[1] * np.cross(across, up)
    return world[:, :3, 3] + world[:, :3, :3] @ (np.linalg.pinv(np.nan_to_num(world[:, :3, :3].mean(axis=0))) @ offset)


def _without_bind_pose(points: np.ndarray, fps: float) -> slice:
    """Exporters often leave a frame or two of the T-pose at either end."""
    width = np.median(np.linalg.norm(points[:, SHOULDERS[0]] - points[:, SHOULDERS[1]], axis=-1))
    steps = np.linalg.norm(np.diff(points[:, WRISTS], axis=0), axis=-1).min(axis=1, initial=np.inf)
    jumps = np.flatnonzero(steps > BIND_POSE_JUMP * width) + 1 if fps >= 20 and len(points) > 8 else np.array([], int)
    return slice(jumps[jumps <= 2].max(initial=0), jumps[jumps >= len(points) - 2].min(initial=len(points)))
