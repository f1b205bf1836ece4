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
    lengths, margin = clip.reference_lengths(), round(MARGIN * clip.fps)
    sections = []
    for start, end in pairwise(sorted({0, *cuts, len(clip)})):
        frames = slice(max(start - margin, 0), end + margin)
        head = None if clip.head is None else clip.head[frames].copy()  # a view would keep all of it in the memo
        section = Clip(clip.joints[frames].copy(), clip.fps, head=head, lengths=lengths)
        refined = memo.get((refinement, fingerprint(section)), partial(refine, section, refinement))
        sections.append((refined, slice(start - frames.start, end - frames.start)))
    joints = np.concatenate([refined.joints[own] for refined, own in sections])
    heads = [refined.head[own] for refined, own in sections if refined.head is not None]
    whole = replace(
        clip, joints=joints, head=np.concatenate(heads) if heads else None, lengths=lengths, raw=clip.joints
    )
    return mark_refined(whole, refinement)
