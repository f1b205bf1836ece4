"""FID with an interval. It is no sum over sentences, so it is resampled apart from the other metrics."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np

from signstudio.core.body.skeleton import COORDINATES
from signstudio.core.evaluation.bootstrap import Bootstrap, estimate
from signstudio.core.evaluation.metrics.poses import frechet_distance, moments
from signstudio.core.evaluation.report import REAL, Estimate

BLOCKS, RESAMPLES = 64, 100


def fid_estimates(rows: Mapping[str, Iterable[np.ndarray]], clusters: Sequence[Hashable]) -> dict[str, Estimate]:
    """From each row's joints. Resampling blocks of sentences inflates FID, so the interval is moved back."""
    blocks = {cluster: place % BLOCKS for place, cluster in enumerate(dict.fromkeys(clusters))}
    bootstrap = Bootstrap(sorted(set(blocks.values())), RESAMPLES)

    def resampled(sentences: Iterable[np.ndarray]) -> np.ndarray:
        tally = np.zeros((bootstrap.weights.shape[1], COORDINATES + 1, COORDINATES + 1))
        for joints, cluster in zip(sentences, clusters, strict=True):
            tally[blocks[cluster]] += moments(joints)
        return np.tensordot(bootstrap.weights, tally, 1)

    real, found = resampled(rows[REAL]), {REAL: Estimate(0.0, 0.0, 0.0)}
    for row in rows.keys() - {REAL}:
        values = np.array(list(map(frechet_distance, resampled(rows[row]), real)))
        values[1:] += values[0] - np.median(values)
        found[row] = estimate(values.clip(0))
    return found
