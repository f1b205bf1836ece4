import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from signstudio.core import Clip, InputError, audit, load, load_limits, refine
from signstudio.core.body.exact import refine_exact
from signstudio.core.body.paper import refine_paper
from signstudio.core.body.skeleton import ELBOWS, FINGERTIPS, PARENTS, REST_POSE, WRISTS, bone_lengths
from signstudio.core.body.triplets import HINGED, TRIPLET_NAMES, TRIPLETS
from signstudio.core.evaluation.metrics.motion import change
from tests.bodies import DATA, SAMPLES, bent, needs_data, sign

LENGTHS = bone_lengths(REST_POSE)
SIGNING = sign(both=True).joints
tables = st.sampled_from(["paper", "anatomical"])


@st.composite
def poses(draw):
    """Noisy signing in which some bones have no length, continue their parent or fold back on it."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    noise = draw(st.sampled_from([0, 0.002, 0.02, 0.3]))
    joints = SIGNING[rng.integers(60, size=12)] + noise * rng.normal(size=(12, 50, 3))
    for joint, factor in sorted(draw(st.dictionaries(st.integers(2, 49), st.sampled_from([0, 1, -1]))).items()):
        parent = PARENTS[joint]
        joints[:, joint] = joints[:, parent] + factor * (joints[:, parent] - joints[:, PARENTS[parent]])
    return Clip(
        joints * draw(st.sampled_from([[1, 1, 1], [1, 1, 1], [1, 1, 0], [0, 1, 0], [0, 0, 0]])), lengths=LENGTHS
    )


def assert_projects(clip, table, gate_contact):
    once = refine(clip, limits=table, gate_contact=gate_contact)
    assert not audit(once).violations.any()
    assert audit(once).overlaps.max() <= 0.005 or not gate_contact
    assert audit(once).bone_error.max() < 0.001
    assert np.abs(refine(once, gate_contact=gate_contact).joints - once.joints).max() < 1e-4


@given(poses(), tables)
def test_exact_leaves_nothing_broken_and_changes_nothing_the_second_time(clip, table):
    assert_projects(clip, table, gate_contact=0)


@needs_data
@pytest.mark.parametrize("table", ["paper", "anatomical"])
def test_exact_projects_real_recordings(table):
    files = [
        SAMPLES / "phoenix14t" / "dev.skels",
        *sorted(DATA.glob("include*/*/*.npy"))[::150],
        *SAMPLES.glob("gltf/*"),
    ]
    for file in files:
        for clip in load(file):
            assert_projects(clip, table, gate_contact=1)


@given(poses(), tables, st.sampled_from([refine_exact, refine_paper]), st.sampled_from([torch.float32, torch.float64]))
def test_values_and_gradients_are_finite(clip, table, refiner, dtype):
    values = clip.joints.reshape(3, 4, 50, 3), LENGTHS, 1.0, 1.0
    joints, lengths, *gates = inputs = [torch.tensor(value, dtype=dtype, requires_grad=True) for value in values]
    refined = refiner(joints, lengths, load_limits(table), *gates)
    refined.square().sum().backward()
    assert refined.shape == joints.shape
    assert refined.isfinite().all()
    assert all(value.grad.isfinite().all() for value in inputs)


@pytest.mark.parametrize("refiner", [refine_exact, refine_paper])
def test_torch_agrees_with_numpy_and_with_finite_differences(refiner):
    noisy = SIGNING[25:27] + 0.03 * np.random.default_rng(0).normal(size=(2, 50, 3))
    table, joints = load_limits("anatomical"), torch.tensor(noisy, requires_grad=True)
    assert np.allclose(refiner(joints, LENGTHS, table).detach().numpy(), refiner(noisy, LENGTHS, table), atol=1e-9)
    gate = torch.tensor(0.7, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(lambda x, g: refiner(x, LENGTHS, table, g, g), (joints, gate), fast_mode=True)


@given(poses(), tables, st.sampled_from([refine_exact, refine_paper]))
def test_gates_at_zero_change_nothing(clip, table, refiner):
    joints = clip.joints.astype(float)
    assert np.abs(refiner(joints, LENGTHS, load_limits(table), 0.0, 0.0) - joints).max() < 1e-5


@pytest.mark.parametrize("refiner", ["exact", "paper"])
def test_a_valid_pose_is_left_alone(refiner):
    assert np.abs(refine(Clip(SIGNING), refiner).joints - SIGNING).max() < 1e-5


def test_each_gate_makes_its_share_of_its_own_correction():
    pip = TRIPLET_NAMES.index("left_index_pip")
    clip = Clip(bent(TRIPLETS[pip], 20).joints, lengths=1.2 * LENGTHS, limits=load_limits("paper"))
    half = refine(clip, gate_length=0, gate_angle=0.5, gate_contact=0)
    assert audit(half).angles[0, pip] == pytest.approx(30, abs=0.02)
    assert np.allclose(bone_lengths(half.joints), bone_lengths(clip.joints), atol=1e-6)
    half = refine(clip, gate_length=0.5, gate_angle=0, gate_contact=0)
    assert audit(half).angles[0, pip] == pytest.approx(20, abs=0.02)
    assert np.allclose(bone_lengths(half.joints), (bone_lengths(clip.joints) + 1.2 * LENGTHS) / 2, atol=1e-6)


def test_the_paper_refiner_moves_a_child_but_not_what_hangs_from_it():
    lengths = LENGTHS.copy()
    lengths[3] += 0.1
    moved = refine(Clip(REST_POSE[None], lengths=lengths), "paper", 0.5, 0).joints[0] - REST_POSE
    assert np.allclose(moved[3], 0.05 * (REST_POSE[3] - REST_POSE[2]) / LENGTHS[3], atol=1e-6)  # equation 5
    assert np.abs(np.delete(moved, 3, axis=0)).max() < 1e-6

    dip = TRIPLETS[TRIPLET_NAMES.index("right_ring_dip")]
    folded, limit = bent(dip, 10), bent(dip, 40)
    assert np.allclose(
        refine(folded, "paper", 0, 0.5).joints, (folded.joints + limit.joints) / 2, atol=1e-6
    )  # equation 6


def test_exact_keeps_generated_hands_in_place_and_adds_no_flicker(generator):
    raw = list(generator.sample(generator.vocabulary))
    before, after = ([clip.joints for clip in clips] for clips in (raw, map(refine, raw)))
    moved = np.linalg.norm(np.concatenate(after) - np.concatenate(before), axis=-1)
    assert moved[:, WRISTS].mean() < 0.01
    assert moved[:, FINGERTIPS].mean() < 0.02
    was, now = (np.concatenate([change(joints, 2) for joints in clips]) for clips in (before, after))
    assert now.mean() < 1.1 * was.mean()
    assert now[:, ELBOWS].mean() < 1.2 * was[:, ELBOWS].mean()


def test_a_wrist_keeps_its_path_while_the_forearm_collapses():
    """A network that blends a raised forearm into a hanging one takes the wrist in a straight line, past the elbow."""
    raised, share = sign().joints[30], np.linspace(0, 1, 15)[:, None, None]
    clip = Clip((1 - share) * raised + share * REST_POSE, lengths=LENGTHS)
    assert audit(clip).bone_error[:, WRISTS].max() > 0.3
    moved = refine(clip, gate_contact=0).joints - clip.joints
    assert np.linalg.norm(moved[:, WRISTS], axis=-1).max() < 0.02


@given(poses(), st.sampled_from([(60, 80), (78, 100), (90, 170), (120, 120.01)]))
def test_a_table_that_keeps_the_fingers_curled_is_met_even_from_backwards(clip, ends):
    table = load_limits()
    for triplet in HINGED:
        table = table.with_range(triplet, *ends)
    assert not audit(refine(clip, limits=table, gate_contact=0)).violations.any()


@pytest.mark.parametrize("options", [{"refiner": "best"}, {"gate_angle": 2}, {"gate_length": np.nan}, {"limits": "x"}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        refine(Clip(SIGNING), **options)
