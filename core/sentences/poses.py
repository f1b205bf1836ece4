"""Key poses, from which a new sign is made: each is the rest pose with its corrections."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from signstudio.core.body.skeleton import REST_POSE
from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.refine import refine
from signstudio.core.sentences.corrections.kinds import Correction, Hold, Repeat
from signstudio.core.sentences.corrections.shapes import reshaped
from signstudio.core.sentences.sentence import POSE

if TYPE_CHECKING:
    from signstudio.core.sentences.joining.joiner import Joiner

POSE_FRAMES = 7  # for which a key pose is held; blending its seams leaves the middle one exact


def key_pose(corrections: tuple[Correction, ...], joiner: "Joiner") -> Clip:
    """Like a recording, it rises from rest and returns there, and its one span is the pose."""
    rest = pose = refine(Clip(REST_POSE[None], name=POSE))
    for correction in corrections:
        if correction.on and not isinstance(correction, Hold | Repeat):
            pose = reshaped(pose, correction, np.ones(1))
    rest, pose = (clip.at(np.zeros(POSE_FRAMES)) for clip in (rest, refine(pose)))
    clip = joiner.join([rest, pose, rest], trim=False, refiner="off")
    return replace(clip, spans=(replace(clip.spans[1], origin="posed"),), glosses=(), name=POSE, settings={})
