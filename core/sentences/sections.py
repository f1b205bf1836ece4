"""Refines a long passage section by section, so that an edit refines anew only the sections that it touches."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.refine import mark_refined, refine
from signstudio.core.refiner.refinement import Refinement
from signstudio.core.sentences.memo import Memo, fingerprint

MARGIN = 0.6  # seconds refined along with a section on each side, since the contact stage smooths over time


def refined_in_sections(clip: Clip, refinement: Refinement, cuts: Sequence[int], memo: Memo) -> Clip:
    """`cuts` are the frames at which sections begin, bar the first."""
    if not cuts or refinement.refiner == "off":
        return refine(clip, refinement)
    clip, margin = replace(clip, lengths=clip.reference_lengths()), round(MARGIN * clip.fps)
    joints, head = np.empty_like(clip.joints), None if clip.head is None else np.empty_like(clip.head)
    for start, end in pairwise(sorted({0, *cuts, len(clip)})):
        first = max(start - margin, 0)
        section = clip.at(slice(first, end + margin))
        refined = memo.get((refinement, fingerprint(section)), partial(_refined_alone, section, refinement))
        joints[start:end] = refined.joints[start - first : end - first]
        if head is not None and refined.head is not None:
            head[start:end] = refined.head[start - first : end - first]
    return mark_refined(replace(clip, joints=joints, head=head, raw=clip.joints), refinement)


def _refined_alone(section: Clip, refinement: Refinement) -> Clip:
    """With nothing that is a view of the whole passage, which the memo would keep in memory."""
    head = None if section.head is None else section.head.copy()
    bare = Clip(section.joints.copy(), section.fps, head=head, lengths=section.lengths)
    return replace(refine(bare, refinement), raw=None)
