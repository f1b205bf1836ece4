import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline

from signstudio.core.evaluation.metrics.dtw import warp_totals
from signstudio.core.models.generator.windows import cut
from signstudio.core.models.transitions.padding import momentum, pad_hidden
from signstudio.core.samplers.ddim import ddim, guide
from signstudio.core.samplers.schedule import Schedule


def test_the_schedule_is_the_cosine_one():
    signal, noise = Schedule().levels(torch.tensor([0, 500, 1000]))
    assert signal.square().flatten().tolist() == pytest.approx([1, 0.493844, 0], abs=1e-6)
    weaker, louder = Schedule(signal_scale=0.25).levels(torch.tensor([500]))
    assert (weaker / louder).item() == pytest.approx(0.25 * (signal[1] / noise[1]).item())


@pytest.mark.parametrize("scale", [1, 0.3])
def test_ddim_carries_noise_to_a_known_gaussian(scale):
    schedule, mean, spread = Schedule(signal_scale=scale), 2.0, 0.5

    def ideal(x, t):
        signal, noise = schedule.levels(t)
        return mean + signal * spread**2 / (signal**2 * spread**2 + noise**2) * (x - signal * mean)

    start = torch.linspace(-2, 2, 9).reshape(1, 9, 1)
    *_, sample = ddim(ideal, start, schedule, 1000)
    assert torch.allclose(sample, mean + spread * start, atol=0.02)


def test_guidance_extrapolates_from_the_unconditional():
    assert guide(torch.tensor(3.0), torch.tensor(1.0), 2.5) == 6


@given(st.integers(1, 3000))
def test_windows_cover_every_frame_and_overlap(frames):
    windows = cut(frames, 128, 40)
    assert (windows[0].start, windows[-1].stop) == (0, frames)
    assert all(window.stop - window.start <= 128 for window in windows)
    assert all(a.stop - b.start >= 39 for a, b in zip(windows, windows[1:], strict=False))


@pytest.mark.parametrize(
    ("padding", "expected"),
    [
        ("linear", [14, 18, 22]),
        ("harmonic", [10 + 16 / 5 * f for f in (3 / 2, 11 / 6, 25 / 12)]),
        ("front", [10, 10, 10]),
        ("back", [26, 26, 26]),
        ("none", [0, 0, 0]),
    ],
)
def test_paddings(padding, expected):
    x = torch.tensor([7.0, 10, 99, 99, 99, 26, 20]).reshape(1, -1, 1)
    assert pad_hidden(x, x[..., 0] == 99, padding).flatten().tolist() == pytest.approx([7, 10, *expected, 26, 20])


def test_unfading_momentum_is_the_hermite_spline():
    since = torch.arange(8.0)
    expected = CubicHermiteSpline([0, 7], [0, 0], [2, -0.5])(since)
    assert momentum(2, -0.5, since, torch.tensor(7.0), math.inf).tolist() == pytest.approx(expected, abs=1e-5)


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 99))
def test_dtw_matches_the_textbook_recurrence(rows, columns, seed):
    costs, best = np.random.default_rng(seed).random((rows, columns)), np.full((rows + 1, columns + 1), np.inf)
    best[0, 0] = 0
    for i, j in np.ndindex(rows, columns):
        best[i + 1, j + 1] = costs[i, j] + min(best[i, j], best[i + 1, j], best[i, j + 1])
    assert warp_totals(costs)[-1, -1] == pytest.approx(best[-1, -1])
