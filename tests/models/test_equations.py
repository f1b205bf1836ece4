"""PIDiffSign's equations, against values worked out by hand or by plain loops. 1, 5, 6 and 15 are with the
sampler's and the refiners' tests."""

import math

import numpy as np
import pytest
import torch
from torch import nn

from signstudio.core import Generator, audit, refine
from signstudio.core.body.skeleton import PARENTS, REST_POSE, RIGHT, bone_lengths
from signstudio.core.body.triplets import TRIPLET_NAMES, TRIPLETS
from signstudio.core.models.attention import Attention
from signstudio.core.models.generator.anatomy import (
    AlignmentHead,
    LearnedRefiner,
    bone_numbers,
    soft_clip,
    with_lengths,
)
from signstudio.core.models.generator.conditioning import FIRST_GLOSS, NO_GLOSS, Conditioning, ConditioningBatch
from signstudio.core.models.generator.network import GlossNetwork
from signstudio.core.models.header import Header
from signstudio.core.models.layers import AdaLNZero
from signstudio.core.training.batches.examples import Example
from signstudio.core.training.generator import physics
from signstudio.core.training.generator.objective import losses
from signstudio.core.training.optimiser import learning_rate, make_optimiser
from signstudio.core.training.start import read_preset
from tests.bodies import bent, sign

PAPER = read_preset("generator", "paper")
TIP = RIGHT.finger("index", 3)


def still(frames=4):
    return torch.from_numpy(np.tile(refine(sign()).joints[0], (1, frames, 1, 1))).double()


def trusted(joints):
    return torch.ones(joints.shape[:3], dtype=joints.dtype)


def small_network(**changes):
    """The paper's, narrow, with every weight random so that no layer hides behind a zero."""
    torch.manual_seed(0)
    sizes = {"width": 16, "heads": 2, "hidden": 16, "layers": 2, "encoder_layers": 1, "time_width": 8, "steps": 3}
    network = GlossNetwork(PAPER.model.changed(**sizes, alignment_head=True, **changes), 3)
    for name, weight in network.named_parameters():
        if not name.startswith("refiner"):
            nn.init.normal_(weight, std=0.2)
    network.standardiser.fit(network.poses(sign(both=True).joints))
    network.bone_lengths[:] = torch.from_numpy(bone_lengths(REST_POSE))
    network.log_frames[:, 0] = math.log(9)
    if network.refiner:
        network.refiner.start_from(network.bone_lengths)
    return network


def example(frames, token=FIRST_GLOSS):
    return Example(
        Conditioning.of([token], [frames]),
        sign(token, frames).joints,
        np.zeros((frames, 55), "f"),
        np.ones((frames, 205), "f"),
    )


def test_equation_2_is_the_mean_square_over_real_frames():
    network = small_network(learned_refiner=False)
    nn.init.zeros_(network.write_pose.weight), nn.init.zeros_(network.write_pose.bias)  # so it predicts 0
    examples, mean, spread = [example(7), example(20)], *(x.numpy() for x in network.standardiser.buffers())
    expected = sum((((each.joints - mean) / spread) ** 2).sum() for each in examples) / (27 * 50 * 3)
    terms = losses(network, examples, read_preset("generator", "paper-no-physics").objective, np.random.default_rng(0))
    assert {name: term.item() for name, term in terms.items()} == {"diffusion": pytest.approx(expected, rel=1e-5)}


def test_equation_3_gives_the_child_the_length_and_the_way_to_the_parent():
    joints = torch.zeros(50, 3)
    joints[3], joints[4] = torch.tensor([1.0, 1, 1]), torch.tensor([4.0, 5, 1])
    numbers = bone_numbers(joints.flatten(), joints).reshape(50, 7)
    assert numbers[4].tolist() == pytest.approx([4, 5, 1, 5, -0.6, -0.8, 0])
    assert numbers[1].tolist() == [0] * 7


def test_equation_4_starts_as_a_plain_norm_and_then_scales_and_shifts():
    layer, z, time = AdaLNZero(2, 1), torch.tensor([[[1.0, 5.0]]]), torch.tensor([[2.0]])
    assert layer(z, time).flatten().tolist() == pytest.approx([-1, 1], abs=1e-5)
    layer.modulation.weight.data[:, 0] = torch.tensor([1.0, 0.5, 3, -1])  # scales 2 and 1, shifts 6 and -2
    assert layer(z, time).flatten().tolist() == pytest.approx([-1 * 3 + 6, 1 * 2 - 2], abs=1e-4)


def test_soft_clipping_keeps_small_values_and_bounds_large_ones():
    assert soft_clip(torch.tensor([0.1, 30, -1e4]), 30).tolist() == pytest.approx([0.1, 22.8478, -30], abs=1e-4)


def test_the_learned_refiner_has_softplus_lengths_clamped_gates_and_gradients_for_both():
    refiner, joints = LearnedRefiner(), still(1).float()
    assert refiner.lengths()[0].item() == pytest.approx(math.log(2))
    refiner.start_from(torch.from_numpy(bone_lengths(joints[0, 0].numpy())))
    joints[..., TIP, :] += (
        joints[..., TIP, :] - joints[..., TIP - 1, :]
    )  # twice as long; the gate takes half of that back
    length = (refiner(joints)[..., TIP, :] - joints[..., TIP - 1, :]).norm()
    assert length.item() == pytest.approx(1.5 * refiner.lengths()[TIP].item(), rel=1e-4)
    length.backward()
    assert refiner.raw_gates.grad[0] < 0 < refiner.raw_lengths.grad[TIP]
    refiner.raw_gates.data[:] = torch.tensor([-1.0, 7.0])
    assert refiner.gates().tolist() == [0, 1]


def test_equation_8():
    truth, joints = still(), still()
    bone = truth[0, 0, TIP] - truth[0, 0, TIP - 1]
    joints[0, 0, TIP] += 0.07 * bone / bone.norm()
    assert physics.anthropometric(joints, truth, trusted(truth)).item() == pytest.approx(0.07**2 / 49 / 4)


def test_equation_9_in_its_three_parts():
    triplet = TRIPLETS[TRIPLET_NAMES.index("right_index_dip")]

    def parts(made, true):
        joints, truth = (torch.from_numpy(bent(triplet, degrees).joints[None]).double() for degrees in (made, true))
        return {name: 43 * part.item() for name, part in physics.angular(joints, truth, trusted(truth)).items()}

    same = parts(120, 120)
    assert (same["tracking"], same["orientation"]) == pytest.approx((0, 0), abs=1e-9)
    assert parts(25, 120)["range"] - same["range"] == pytest.approx(math.radians(40 - 25), abs=1e-4)
    assert parts(100, 120)["tracking"] == pytest.approx(math.radians(20) ** 2 / 2, abs=1e-4)
    assert parts(25, 120)["tracking"] == pytest.approx(math.radians(95) - 0.5, abs=1e-4)
    mirrored = parts(-120, 120)  # the same angle, bent the other way. The straight shoulder line has no axis
    assert (mirrored["tracking"], mirrored["orientation"]) == pytest.approx((0, 2 * 43 / 42), abs=1e-4)


def test_equation_10():
    joints = still()
    joints[0, :, 4, 0] += torch.tensor([0.0, 1, 4, 10])  # second differences of 2 and 3
    assert physics.kinematic(joints, still(), trusted(joints)).item() == pytest.approx((4 + 9) / 2)


def test_equations_11_and_12():
    truth, joints = still(), still()
    joints[0, 1, RIGHT.hand, 0] += 0.5  # the whole hand moves, in one frame
    assert physics.finger(joints, truth, trusted(truth)).item() == pytest.approx(0, abs=1e-12)
    assert physics.finger_motion(joints, truth, trusted(truth)).item() == pytest.approx(20 * 0.5**2 * 2 / 3)
    joints[0, 2, TIP] += torch.tensor([0.3, 0.4, 0])
    assert physics.finger(joints, truth, trusted(truth)).item() == pytest.approx(0.5**2 / 4)


def test_equation_13_pools_real_tokens_onto_the_sphere():
    head = AlignmentHead(2)
    for layer in head.layers[::2]:
        nn.init.eye_(layer.weight), nn.init.zeros_(layer.bias)
    pooled = head(torch.tensor([[[2.0, 8], [4, 0], [99, -99]]]), torch.tensor([[True, True, False]]))
    assert pooled[0].tolist() == pytest.approx([0.6, 0.8])


def test_equation_14():
    glosses, poses = torch.tensor([[1.0, 0], [0, 1]]), torch.tensor([[0.8, 0.6], [0.96, 0.28]])
    rivals = [0.96 - 0.8, 0.6 - 0.28, 0.6 - 0.8, 0.96 - 0.28]  # less the true pair: two rows, then two columns
    expected = np.mean([math.log(1 + math.exp(rival / 0.07)) for rival in rivals])
    assert physics.alignment(glosses, poses).item() == pytest.approx(expected, rel=1e-5)
    assert physics.alignment(glosses[:1], poses[:1]) == 0 == physics.alignment(glosses * math.nan, poses)


def test_equation_7_has_the_papers_weights_and_each_ablation_drops_one_term():
    weights = {"anthropometric": 1e-2, "kinematic": 0.1, "finger": 5e-2, "finger_motion": 2e-2, "alignment": 3e-2}
    network, examples = small_network(), [example(20, FIRST_GLOSS + token) for token in range(3)]

    def terms(objective):
        return {name: x.item() for name, x in losses(network, examples, objective, np.random.default_rng(0)).items()}

    full, bare = terms(PAPER.objective), terms(PAPER.objective.changed(angular=1, **dict.fromkeys(weights, 1)))
    angles = dict.fromkeys(["angle_range", "angle_tracking", "angle_orientation"], 5e-3)
    assert {name: full[name] / bare[name] for name in full} == pytest.approx({"diffusion": 1} | weights | angles)
    for term in (*weights, "angular"):
        ablated = terms(read_preset("generator", f"paper-no-{term.replace('_', '-')}").objective)
        assert ablated == {name: x for name, x in full.items() if name not in (angles if term == "angular" else [term])}


@pytest.mark.parametrize("term", ["anthropometric", "angular", "kinematic", "finger", "finger_motion"])
def test_padding_changes_no_term(term):
    joints, truth = (torch.from_numpy(sign(seed, 12).joints[None]) for seed in (1, 2))
    longer = [torch.cat([x, 9 * torch.randn(1, 5, 50, 3)], dim=1) for x in (joints, truth)]
    trust = torch.cat([trusted(truth), torch.zeros(1, 5, 50)], dim=1)
    plain, padded = getattr(physics, term)(joints, truth, trusted(truth)), getattr(physics, term)(*longer, trust)
    torch.testing.assert_close(padded, plain)


@pytest.mark.parametrize("changes", [{}, {"bone_input": False, "stride": 2, "keyframes": 4, "head": "directions"}])
def test_padding_changes_no_loss_and_no_sample(changes, monkeypatch):
    network, examples = small_network(**changes), [example(7), example(21, FIRST_GLOSS + 1)]
    generator = Generator(network, Header(kind="generator", config={}, vocabulary=("A", "B", "C")))
    (alone,), (beside, _) = (generator.sample(lines, refiner="paper") for lines in (["A"], ["A", "B C A B"]))
    np.testing.assert_allclose(alone.joints, beside.joints, atol=2e-5)
    tight, of = losses(network, examples, PAPER.objective, np.random.default_rng(0)), ConditioningBatch.of
    monkeypatch.setattr(ConditioningBatch, "of", lambda scores, _: of(scores, 64))
    torch.testing.assert_close(losses(network, examples, PAPER.objective, np.random.default_rng(0)), tight)


def test_glosses_are_dropped_sentence_by_sentence(monkeypatch):
    network, seen = small_network(), []
    monkeypatch.setattr(network, "condition", lambda batch, _, of=network.condition: seen.append(batch) or of(batch))
    losses(network, [example(6)] * 400, PAPER.objective.changed(unknown=0), np.random.default_rng(0))
    assert 0.06 < (seen[0].glosses == NO_GLOSS).float().mean() < 0.14


def test_the_refiner_runs_at_every_step_and_off_is_a_run_without_it():
    network = small_network()
    header = Header(
        kind="generator",
        config=network.config.model_dump(),
        vocabulary=("A", "B", "C"),
        gates={"length": 0.5, "angle": 0.25},
    )
    generator = Generator(network, header)
    off, on = (generator.generate("A B", refiner=refiner) for refiner in ("off", "paper"))
    assert (on.settings["gate_length"], on.settings["gate_angle"]) == (0.5, 0.25)
    np.testing.assert_array_equal(on.raw, off.joints)
    assert np.abs(on.joints - refine(off, "paper", 0.5, 0.25).joints).max() > 1e-3
    one_off, one_on = (generator.generate("A B", steps=1, refiner=refiner) for refiner in ("off", "paper"))
    np.testing.assert_allclose(one_on.joints, refine(one_off, "paper", 0.5, 0.25).joints, atol=1e-3)
    exact = generator.generate("A B")  # after the learned refiner, on which the network depends
    np.testing.assert_array_equal(exact.joints, refine(on).joints)
    assert audit(exact).count == 0


def test_the_direction_head_keeps_directions_and_sets_lengths():
    joints, lengths = torch.from_numpy(sign().joints[30]), torch.from_numpy(bone_lengths(REST_POSE))
    bones = with_lengths(joints, 2 * lengths) - with_lengths(joints, 2 * lengths)[PARENTS]
    torch.testing.assert_close(bones, 2 * (joints - joints[PARENTS]), atol=1e-5, rtol=0)


def test_the_paper_preset_has_the_papers_sizes_and_optimiser():
    with torch.device("meta"):
        network = GlossNetwork(PAPER.model, 10)
    assert (len(network.encoder), len(network.decoder.blocks), network.read_pose.weight.shape) == (6, 6, (512, 350))
    assert (PAPER.model.heads, PAPER.model.steps, PAPER.model.omega, PAPER.objective.batch) == (8, 50, 2, 64)
    assert sum(isinstance(part, AdaLNZero) for part in network.modules()) == 1
    optimiser = make_optimiser(nn.Linear(1, 1), PAPER.training)
    assert type(optimiser) is torch.optim.Adam
    assert [optimiser.param_groups[0][name] for name in ("betas", "eps", "weight_decay")] == [(0.9, 0.999), 1e-8, 1e-4]
    moments = [(99, 0), (5000, 8), (5000, 9), (5000, 17), (5000, 900)]  # the step, and scorings with no gain after one
    rates = [learning_rate(step, 45000, (1.0,) * scorings, PAPER.training) for step, scorings in moments]
    assert rates == pytest.approx([1e-5, 1e-4, 7e-5, 4.9e-5, 2e-7])


@pytest.mark.parametrize("length", [3, 9])  # short enough to be folded into the layers, and not
def test_attention_to_a_memory_is_torchs_own(length):
    torch.manual_seed(0)
    ours, theirs = Attention(16, 2), torch.nn.MultiheadAttention(16, 2, batch_first=True)
    theirs.in_proj_weight.data = torch.cat([ours.query.weight, ours.key_value.weight])
    theirs.in_proj_bias.data, theirs.out_proj = torch.cat([ours.query.bias, ours.key_value.bias]), ours.out
    x, source = torch.randn(2, 5, 16), torch.randn(2, length, 16)
    valid = torch.arange(length) < torch.tensor([[2], [length]])
    torch.testing.assert_close(ours.remember(source, valid)(x), theirs(x, source, source, ~valid)[0])
