"""Files that released versions wrote must open whole, and their models must still sign the same."""

from pathlib import Path

import pytest

from signstudio.core import FaceRange, Generator, Hold, Joiner, Library, Recogniser, Span, Touch, load, render
from signstudio.core.corpus.store import Corpus
from signstudio.core.projects.file import load_project
from tests.bodies import sign

STORED = Path(__file__).with_name("stored")


def test_clips_version_1():
    (clip,) = load(STORED / "clips-1.h5")
    assert (clip.name, clip.text, clip.fps, clip.raw.shape) == ("你好 X", "text", 30, (6, 50, 3))
    assert clip.spans == (Span("你好", 1, 3, "lexicon"), Span("X", 4, 6))
    assert (clip.settings["gate_angle"], clip.limits.name, clip.limits.signed) == (0.5, "anatomical", True)


def test_corpus_version_1():
    with Corpus(STORED / "corpus-1.h5") as corpus:
        assert [(item.id, item.group, item.split) for item in corpus.items] == [
            (g, g, "train") for g in ("CAT:1", "DOG:1")
        ]
        assert [(clip.glosses, len(clip)) for clip in corpus.clips("train")] == [(("CAT",), 12), (("DOG",), 12)]


def test_generator_version_1():
    clip = Generator.load(STORED / "generator-1.safetensors").generate("CAT", frames=20, refiner="off")
    assert clip.joints[10, 4] == pytest.approx([-0.2172, -0.2017, 0.2318], abs=2e-4)


def test_generator_version_2():
    clip = Generator.load(STORED / "generator-2.safetensors").generate("CAT", frames=20, refiner="paper")
    assert clip.joints[10, 4] == pytest.approx([-0.2047, -0.2309, 0.2375], abs=2e-4)


def test_recogniser_version_2():
    readings = Recogniser.load(STORED / "recogniser-2.safetensors").read_all(load(STORED / "corpus-1.h5"))
    assert [reading.glosses for reading in readings] == [("CAT",), ("DOG",)]


@pytest.mark.parametrize(
    ("name", "wrist"), [("arms", [-0.2299, -0.5891, 0.0648]), ("sign-d2c", [-0.2406, -0.4519, 0.1529])]
)
def test_transitions_version_1(name, wrist):
    clip = Joiner.load(STORED / f"{name}-1.safetensors").join([sign(frames=9)] * 2, gap=3, trim=False, refiner="off")
    assert clip.joints[10, 4] == pytest.approx(wrist, abs=2e-4)


def test_project_version_2(tmp_path):
    project, library, remark = load_project(STORED / "project-2.signstudio", Library(), tmp_path)
    sentence, (_, cat, take, _) = project.sentence, project.sentence.items
    assert (project.text, sentence.speed, sentence.refinement.gate_contact, remark) == (
        "@0.5-3 CAT [take.h5]?",
        1.25,
        0.5,
        "",
    )
    assert cat.corrections == (Touch(finger="index", spot="chin"), Hold(seconds=0.2, on=False))
    assert take.face_ranges == (FaceRange(expression="nod", strength=0.5),)
    clip = render(sentence, library)
    assert (clip.glosses, clip.language, clip.seconds) == (("CAT", "sign"), "fsl", pytest.approx(3, abs=0.7))
