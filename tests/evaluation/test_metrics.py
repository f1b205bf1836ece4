"""Each metric against a library or a worked answer."""

import numpy as np
import pytest
import sacrebleu
from fastdtw import dtw, fastdtw
from scipy.linalg import sqrtm
from scipy.spatial.transform import Rotation

from signstudio.core import Clip
from signstudio.core.body.skeleton import REST_POSE, RIGHT
from signstudio.core.evaluation.bootstrap import Bootstrap, estimate, ratio
from signstudio.core.evaluation.metrics import language, published
from signstudio.core.evaluation.metrics.dtw import exact_dtw
from signstudio.core.evaluation.metrics.fast_dtw import fast_dtw
from signstudio.core.evaluation.metrics.poses import frechet_distance, joint_errors, moments
from tests.bodies import sign

RNG = np.random.default_rng(0)
SIZES = [(1, 1), (1, 7), (6, 1), (2, 2), (33, 21), (20, 47), (64, 64)]
PAIRS = [tuple(RNG.normal(size=(frames, 50, 3)).cumsum(axis=0) for frames in sizes) for sizes in SIZES]


def flat(pair):
    return [joints.reshape(len(joints), -1) for joints in pair]


def test_exact_dtw_in_one_batch_matches_the_library():
    assert exact_dtw(PAIRS) == pytest.approx([dtw(*flat(pair), dist=2)[0] / len(pair[1]) for pair in PAIRS])
    but_the_last = [frames[:-1] for frames in flat(PAIRS[4])]
    assert published.sign_idd_dtw(*PAIRS[4]) == pytest.approx(dtw(*but_the_last, dist=1)[0] / 20)


def test_fast_dtw_is_euclidean():
    assert [fast_dtw(*pair).cost for pair in PAIRS] == pytest.approx([fastdtw(*flat(p), dist=2)[0] for p in PAIRS])


def test_mpjpe_stretches_and_skips_what_was_not_observed():
    observed = np.ones((3, 50), bool)
    observed[:, 8:] = False
    reference = Clip(np.tile(REST_POSE, (3, 1, 1)), observed=observed)
    joints = REST_POSE + np.array([[0, 0, 0], [0.06, 0.08, 0]])[:, None]
    joints[:, 8:] += 9
    assert joint_errors(joints, reference).mean() == pytest.approx((0 + 0.05 + 0.1) / 3)


def test_fid_matches_the_formula_with_scipys_root():
    a, b = RNG.normal(size=(400, 150)) @ RNG.normal(size=(150, 150)), RNG.normal(1, 2, size=(500, 150))
    x, y = np.cov(a.T), np.cov(b.T)
    expected = np.square(a.mean(axis=0) - b.mean(axis=0)).sum() + np.trace(x + y - 2 * sqrtm(x @ y).real)
    assert frechet_distance(moments(a[:9]) + moments(a[9:]), moments(b)) == pytest.approx(expected, rel=1e-5)


def test_bleu_from_summed_counts_is_sacrebleus_corpus_bleu():
    read, truth = ["a b c d e", "b c x", "d d d e a b"], ["a b c d f", "b c d e", "d e a b c a"]
    counts = sum(language.bleu_counts(a.split(), b.split()) for a, b in zip(read, truth, strict=True))
    for order in range(1, 5):
        expected = sacrebleu.BLEU(max_ngram_order=order, smooth_method="none").corpus_score(read, [truth]).score
        assert language.bleu(counts, order) == pytest.approx(expected)


def test_bleu_is_not_given_for_references_that_are_too_short():
    assert np.isnan(language.bleu(language.bleu_counts(["a", "b"], ["a"]), 2))


def test_wer_rouge_and_words():
    assert language.edit_counts(["a", "X", "C", "D", "E"], ["A", "B", "C", "D"]).tolist() == [2, 4]
    assert language.edit_counts([], ["A", "B"]).tolist() == [2, 2]
    precision, recall = 2 / 3, 2 / 4
    assert language.rouge([*"axc"], [*"abcd"]) == pytest.approx(244 * precision * recall / (recall + 1.44 * precision))
    assert language.words_of("Nächste Woche, 你好。 .") == ["nächste", "woche", "你", "好"]


def test_the_other_evaluators_formulas():
    joints = sign().joints.astype(float)
    turned = 3 * joints @ Rotation.from_euler("x", 40, degrees=True).as_matrix() + 1
    assert published.sign_idd_mpjpe(turned[:50], joints) == pytest.approx(0, abs=1e-9)
    assert published.sign_idd_mpjpe(joints * [1, 1, -1], joints) > 0.01  # a reflection is no fit
    assert published.sign_idd_mpjae(turned, joints) < 2  # turning about x changes no angle to x
    tip, one = RIGHT.finger("index", 3), np.tile(joints[:1], (2, 1, 1, 1))
    one[:, 0, tip] = one[:, 0, tip - 1] + [[1, 0, 0], [0, 1, 0]]
    assert published.sign_idd_mpjae(*one) == pytest.approx(90 / 49)
    errors = published.slrtp_path_errors(np.repeat(joints, 2, axis=0) + np.array([0, 0, 1e-4]), joints)
    assert errors.mean() == pytest.approx(1e-4, rel=0.2)
    assert published.slrtp_total_distance(np.array([1, 3, 4, 2])) == (1 / 4 + 3 / 2) / 2


def test_the_bootstrap_matches_the_standard_error_and_is_not_narrowed_by_repeats():
    values = RNG.normal(size=200)
    once = estimate(Bootstrap(range(200)).values(np.column_stack([values, np.ones(200)]), ratio))
    assert (once.value, once.high - once.low) == pytest.approx((values.mean(), 3.92 * values.std() / 200**0.5), rel=0.1)
    repeated = Bootstrap(np.arange(200).repeat(4)).values(np.column_stack([values.repeat(4), np.ones(800)]), ratio)
    assert estimate(repeated).high == pytest.approx(once.high)
