"""Learns how long each sign lasts: from its spans where it has any, else from the lengths of its sentences."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.rest import signing_range
from signstudio.core.corpus.store import CorpusItem
from signstudio.core.training.batches.composer import Pace
from signstudio.core.training.batches.examples import Recordings

UNTIMED_GAP = 0.08  # seconds put between signs that have no timings
PRIOR = 1.0  # each sign counts as having been seen this many times at the average length
SHORTEST = 0.3  # of the average length
LONGEST_PACE = 100  # frames


def typical_pace(sentences: Sequence[Clip]) -> Pace:
    ranges = [(c.spans[0].start, c.spans[-1].end) if c.spans else signing_range(c.joints, c.fps) for c in sentences]
    gaps = [b.start - a.end for clip in sentences for a, b in pairwise(clip.spans)]
    gaps = gaps or [round(UNTIMED_GAP * sentences[0].fps)]
    falls = [len(clip) - end for clip, (_, end) in zip(sentences, ranges, strict=True)]
    rise, gap, fall = (min(round(np.median(x)), LONGEST_PACE) for x in ([start for start, _ in ranges], gaps, falls))
    return Pace(rise, max(gap, 1), fall)


def log_frames(recordings: Recordings, items: Sequence[CorpusItem], pace: Pace) -> dict[int, tuple[float, float]]:
    """For each token, the mean and the deviation of the log of its frames."""
    timed, sentences, totals = defaultdict(list), [], []
    for item in items:
        fps, spans = recordings.corpus.timing(item)
        for token, span in zip(recordings.tokens([span.label for span in spans]), spans, strict=True):
            timed[token].append(np.log((span.end - span.start) * recordings.fps / fps))
        if not spans:
            sentences.append(recordings.tokens(item.glosses))
            between = pace.rise + pace.fall + pace.gap * (len(item.glosses) - 1)
            totals.append(max(item.frames * recordings.fps / fps - between, len(item.glosses)))
    estimated = _share_out(sentences, np.array(totals)) if sentences else {}
    return estimated | {token: (float(np.mean(logs)), float(np.std(logs))) for token, logs in timed.items()}


def _share_out(sentences: list[list[int]], totals: np.ndarray) -> dict[int, tuple[float, float]]:
    """Ridge regression of each sentence's frames on how often it holds each sign."""
    sizes, tokens = np.array([len(sentence) for sentence in sentences]), np.concatenate(sentences)
    counts = sparse.csr_array((np.ones(len(tokens)), (np.repeat(np.arange(len(sizes)), sizes), tokens)))
    usual = totals.sum() / sizes.sum()
    frames = np.maximum(usual + lsqr(counts, totals - usual * sizes, damp=PRIOR**0.5)[0], SHORTEST * usual)
    deviation = float(np.log(totals / (counts @ frames)).std())
    return {token: (float(np.log(frames[token])), deviation) for token in np.unique(tokens).tolist()}
