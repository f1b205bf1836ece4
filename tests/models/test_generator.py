import numpy as np
import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from signstudio import resources
from signstudio.core import Generator, InputError, audit, refine
from signstudio.core.body.skeleton import FINGERTIPS, WRISTS
from signstudio.core.clip.rest import signing_range, wrist_heights
from signstudio.core.evaluation.metrics.motion import change
from signstudio.core.models.generator.cue import Cue
from signstudio.core.models.header import locate_model
from signstudio.core.models.weights import write_tensors
from signstudio.core.support.timing import resample
from tests.test_stored import STORED

STARTER = locate_model(None, "generator")


def cut_out(clips):
    return [(span.label, clip.joints[span.start : span.end]) for clip in clips for span in clip.spans]


def fingertips_apart(a, b):
    pairs = zip(cut_out([a]), cut_out([b]), strict=True)
    return np.mean(
        [np.linalg.norm(resample(x, 20) - resample(y, 20), axis=-1)[:, FINGERTIPS[:5]] for (_, x), (_, y) in pairs]
    )


def test_a_sentence_rises_from_rest_signs_in_order_and_returns(generator):
    clip = generator.generate("  hello\tTeacher  thank-you ")
    assert clip.glosses == ("HELLO", "TEACHER", "THANK-YOU")
    assert all(a.end < b.start for a, b in zip(clip.spans, clip.spans[1:], strict=False))
    heights = wrist_heights(clip.joints).max(axis=1)
    assert heights[[0, -1]].max() < -1.4
    assert heights[clip.spans[0].start + 2 : clip.spans[-1].end - 2].min() > -1.1
    assert np.abs(np.subtract(signing_range(clip.joints, 25), (clip.spans[0].start, clip.spans[-1].end))).max() <= 4
    assert audit(clip).count == 0


def test_a_seed_repeats_and_another_seed_or_omega_shows(generator):
    text = " ".join(generator.vocabulary[::8])
    clip = generator.generate(text, seed=3)
    assert np.array_equal(clip.joints, generator.generate(text, seed=3).joints)
    assert np.mean([fingertips_apart(clip, generator.generate(text, seed=seed)) for seed in range(4, 9)]) > 0.012
    assert fingertips_apart(clip, generator.generate(text, seed=3, omega=generator.config.omega + 1.25)) > 0.012


def test_redrawing_one_sign_changes_its_neighbours_far_less(generator):
    sentences = np.reshape(generator.vocabulary[:30], (10, 3))
    before, after = (cut_out(generator.sample([a, Cue(b, seed), c] for a, b, c in sentences)) for seed in (0, 1))
    differences = [
        np.abs(resample(a, 20) - resample(b, 20)).mean() for (_, a), (_, b) in zip(before, after, strict=True)
    ]
    first, redrawn, last = np.reshape(differences, (10, 3)).mean(axis=0)
    assert redrawn > 2 * max(first, last)


def test_off_is_the_networks_own_output(generator):
    raw, refined = generator.generate("HELLO BOOK", refiner="off"), generator.generate("HELLO BOOK")
    assert np.array_equal(refined.unrefined().joints, raw.joints)
    assert np.array_equal(refine(raw).joints, refined.joints)
    assert audit(raw).mean_bone_error > 0.005


@pytest.mark.parametrize("frames", [5, 37, 120, 700])
def test_the_length_can_be_set(generator, frames):
    clip = generator.generate("HELLO BOOK", frames=frames)
    assert (len(clip), clip.glosses) == (frames, ("HELLO", "BOOK"))


def test_a_batch_gives_what_single_calls_give(generator):
    sentences = ["I", "HELLO BOOK CAR DOG COW BIRD", "THANK-YOU TEACHER", "CAR"]
    for text, clip in zip(sentences, generator.sample(sentences, seed=2), strict=True):
        assert np.allclose(clip.joints, generator.generate(text, seed=2, refiner="off").joints, atol=1e-4)


def test_a_long_sentence_has_no_jumps(generator):
    clip = generator.generate(generator.vocabulary[:60])
    assert len(clip.spans) == 60
    steps = change(clip.joints[:, WRISTS]).max(axis=1)
    between = [steps[a.end - 1 : b.start].max() for a, b in zip(clip.spans, clip.spans[1:], strict=False)]
    # A real recording's longest step is 11 cm at the median, 17 cm at the 95th percentile and 22 cm at the 99th.
    assert (np.percentile(between, [50, 95]) < [0.11, 0.17]).all()
    assert steps.max() < 0.22


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"glosses": "HELLO TEACHR"}, r"TEACHR \(did you mean TEACHER"),
        ({"glosses": " "}, "no glosses"),
        ({"glosses": "I " * 2001}, "2,000 glosses"),
        ({"glosses": "I I I", "frames": 2}, "too few"),
        ({"frames": 10**9}, "frames"),
        ({"steps": 0}, "steps"),
        ({"seed": -1}, "seed"),
        ({"omega": float("nan")}, "omega"),
    ],
)
def test_bad_requests_are_refused(generator, options, message):
    with pytest.raises(InputError, match=message):
        generator.generate(**{"glosses": "HELLO"} | options)


def test_damaged_and_newer_models_are_refused(tmp_path):
    with safe_open(STARTER, "pt") as file:
        metadata, tensors = file.metadata(), load_file(STARTER)
    (tmp_path / "cut").write_bytes(STARTER.read_bytes()[:-1000])
    save_file(tensors, tmp_path / "newer", metadata | {"format_version": "99"})
    write_tensors(tmp_path / "nan", tensors | {"write_pose.bias": tensors["write_pose.bias"] * np.nan}, metadata)
    causes = {tmp_path / "cut": "damaged", tmp_path / "newer": "upgrade", tmp_path / "nan": "not finite"}
    for path, cause in (causes | {resources.MODELS / "transitions.safetensors": "generator model is needed"}).items():
        with pytest.raises(InputError, match=f"{path.name}: .*{cause}"):
            Generator.load(path)


def test_generator_version_3_signs_as_it_did():
    clip = Generator.load(STORED / "generator-3.safetensors").generate("CAT", frames=20, refiner="off")
    assert clip.joints[10, 4] == pytest.approx([-0.1432, -0.1884, 0.2342], abs=2e-4)
    assert (clip.face[10, 0], clip.language) == (pytest.approx(0.0644, abs=2e-4), "fsl")
