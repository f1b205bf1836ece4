"""Deals recordings into batches of similar length, so that little of a batch is padding."""

from collections.abc import Sequence

import numpy as np

JITTER = 0.03  # deviation of the log of a length when sorting, so that batches differ from epoch to epoch


class Buckets:
    """Any step's batch follows from the seed alone. Each epoch shows every recording once."""

    def __init__(self, lengths: Sequence[int], seed: int, frames: int, rows: int | None = None) -> None:
        """A batch holds `rows` recordings if that is given, else about `frames` frames."""
        self.lengths, self.seed = np.array(lengths), seed
        shares = np.cumsum(np.sort(self.lengths) / frames if rows is None else np.full(len(lengths), 1 / rows))
        self.edges = np.flatnonzero(np.diff(np.ceil(shares - 1e-6))) + 1
        self.epoch, self.dealt = -1, list[np.ndarray]()

    def __getitem__(self, step: int) -> np.ndarray:
        """The places of the recordings."""
        epoch, place = divmod(step, len(self.edges) + 1)
        if epoch != self.epoch:
            rng = np.random.default_rng([self.seed, epoch, len(self.lengths)])
            batches = np.split(np.argsort(np.log(self.lengths) + rng.normal(0, JITTER, len(self.lengths))), self.edges)
            self.epoch, self.dealt = epoch, [batches[index] for index in rng.permutation(len(batches))]
        return self.dealt[place]
