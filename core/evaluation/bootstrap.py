"""Turns each sentence's tallies into figures with intervals."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from signstudio.core.evaluation.report import REAL, SYSTEM, Estimate, Heading

RESAMPLES = 1000
Tallies = dict[str, np.ndarray]  # by name, (sentences, ...) numbers that add up


def stacked(sentences: Sequence[Mapping[str, ArrayLike]]) -> Tallies:
    return {name: np.array([each[name] for each in sentences], float) for name in sentences[0]}


def ratio(total: np.ndarray) -> float:
    """Of a sum and its count."""
    return total[0] / total[1] if total[1] else np.nan


class Metric(NamedTuple):
    heading: Heading
    tally: str
    value: Callable[[np.ndarray], float] = ratio  # of the summed tally


class Bootstrap:
    """Takes of one sentence are alike, so they are drawn together. Every row sees the same draws."""

    def __init__(self, clusters: Sequence[Hashable], resamples: int = RESAMPLES) -> None:
        places = {cluster: place for place, cluster in enumerate(dict.fromkeys(clusters))}
        count = len(places)
        drawn = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), resamples if count > 1 else 0)
        self.weights = np.vstack([np.ones(count), drawn])[:, [places[cluster] for cluster in clusters]]

    def values(self, tally: np.ndarray, value: Callable[[np.ndarray], float]) -> np.ndarray:
        """The true value, then one for each resample."""
        return np.array([value(total) for total in np.tensordot(self.weights, tally, 1)], float)

    def table(
        self, metrics: Mapping[str, Metric], tallies: Mapping[str, Tallies]
    ) -> tuple[dict[str, dict[str, Estimate]], dict[str, dict[str, Estimate]]]:
        """Each row's estimates, and the system's margin over each baseline."""
        values = {
            row: {name: self.values(of[m.tally], m.value) for name, m in metrics.items() if m.tally in of}
            for row, of in tallies.items()
        }
        margins = {
            row: {name: values[SYSTEM][name] - of[name] for name in of if name in values[SYSTEM]}
            for row, of in values.items()
            if row not in (SYSTEM, REAL)
        }
        return _estimates(values), _estimates(margins)


def estimate(values: np.ndarray) -> Estimate:
    resampled = values[1:][np.isfinite(values[1:])]
    return Estimate(float(values[0]), *(np.percentile(resampled, [2.5, 97.5]).tolist() if len(resampled) else ()))


def _estimates(values: Mapping[str, Mapping[str, np.ndarray]]) -> dict[str, dict[str, Estimate]]:
    return {row: {name: estimate(v) for name, v in of.items() if np.isfinite(v[0])} for row, of in values.items()}
