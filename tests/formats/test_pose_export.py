"""What pose-format's tools need of the files that we write, and what we get back from them."""

import csv
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from pose_format import Pose
from pose_format.utils.generic import correct_wrists, pose_normalization_info, reduce_holistic

from signstudio.core import FACE_NAMES, Lexicon, Span, load, save
from signstudio.core.body.face import expression
from signstudio.core.body.head import head_from_angles
from tests.bodies import sign

CLIP = sign(frames=30)


def test_it_reduces_to_the_178_points_that_other_signs_are_joined_on(tmp_path):
    save(tmp_path / "a.pose", CLIP)
    pose = reduce_holistic(Pose.read((tmp_path / "a.pose").read_bytes()))
    pose = correct_wrists(pose.normalize(pose_normalization_info(pose.header)))
    assert pose.body.data.shape == (30, 1, 178, 3)
    assert pose.body.confidence.all()
    assert pose.header.components[0].points[::2] == ["LEFT_SHOULDER", "LEFT_ELBOW", "LEFT_WRIST", "LEFT_HIP"]


def test_it_comes_back_with_its_true_depth_and_no_face_that_it_lacked(tmp_path):
    noisy = replace(CLIP, joints=CLIP.joints + np.random.default_rng(0).normal(0, 0.01, CLIP.joints.shape), fps=29.97)
    noisy = replace(noisy, observed=noisy.joints[..., 0] < 0.1)
    save(tmp_path / "a.pose", noisy)
    (clip,) = load(tmp_path / "a.pose")
    assert np.allclose(clip.joints, noisy.joints, atol=1e-5)
    assert np.array_equal(clip.observed[:, 2:], noisy.observed[:, 2:])
    assert (clip.fps, clip.head, clip.face) == (29.97, None, None)


def test_its_head_and_face_come_back_roughly(tmp_path):
    head = head_from_angles(np.full(30, 0.3))
    save(tmp_path / "a.pose", replace(CLIP, head=head, face=np.tile(expression(jawOpen=0.6), (30, 1))))
    (clip,) = load(tmp_path / "a.pose")
    assert np.allclose(clip.head, head, atol=0.03)
    assert clip.face[:, FACE_NAMES.index("jawOpen")].mean() == pytest.approx(0.6, abs=0.2)


def test_a_zip_is_a_lexicon_of_each_sign(tmp_path):
    sentence = replace(CLIP, spans=(Span("ÉTÉ", 2, 12), Span("A/B", 14, 28)), language="fsl")
    save(tmp_path / "a.zip", [sentence, replace(CLIP, name="thank you")])
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        rows = list(csv.DictReader(archive.read("index.csv").decode().splitlines()))
    assert [row["words"] for row in rows] == ["été", "a/b", "thank you"]
    assert [rows[0][column] for column in ("spoken_language", "signed_language", "end")] == ["fr", "fsl", "0"]
    save(tmp_path / "b.zip", sentence)
    assert np.allclose(Lexicon(tmp_path / "b.zip").clip("A/B").joints, CLIP.joints[14:28], atol=1e-5)
