"""ELAN, CSV, pictures and movies, checked with independent readers."""

import csv
from dataclasses import replace

import av
import numpy as np
import pympi
import pytest
from PIL import Image

from signstudio.core import Clip, Span, save
from signstudio.core.body.triplets import TRIPLET_NAMES, TRIPLETS
from signstudio.core.scene.shot import Shot
from tests.bodies import bent, sign

CLIP = replace(sign(frames=10), spans=(Span("<你好 & co>", 1, 4), Span("=1+1", 5, 10)))
BROKEN = bent(TRIPLETS[TRIPLET_NAMES.index("left_elbow")], 20)


def red_pixels(image):
    red, green, _ = np.moveaxis(np.asarray(image.convert("RGB"), int), -1, 0)
    return (red > 200) & (green < 90)


def test_elan_gets_the_spans_in_milliseconds(tmp_path):
    save(tmp_path / "a.eaf", CLIP)
    annotations = pympi.Eaf(tmp_path / "a.eaf").get_annotation_data_for_tier("Gloss")
    assert annotations == [(40, 160, "<你好 & co>"), (200, 400, "=1+1")]


def test_csv_has_the_angles_and_no_formulas(tmp_path):
    save(tmp_path / "a.csv", [BROKEN, CLIP])
    with (tmp_path / "a.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 11
    assert [float(rows[0][name]) for name in ("left_elbow", "left_elbow_violation")] == pytest.approx(
        [20, 10], abs=0.01
    )
    assert [row["gloss"] for row in rows[4:7]] == ["<你好 & co>", "", "'=1+1"]


def test_a_side_by_side_picture_shows_violations_on_the_unrefined_side_only(tmp_path):
    save(tmp_path / "a.png", BROKEN, shot=Shot(compare=True, height=300))
    off, on = np.split(red_pixels(Image.open(tmp_path / "a.png")), 2, axis=1)
    assert off.sum() > 10
    assert on.sum() == 0


def test_movies_last_as_long_as_the_clip_and_move(tmp_path):
    clip = Clip(CLIP.joints, 12.5)
    save(tmp_path / "a.mp4", clip, shot=Shot(height=121))
    with av.open(tmp_path / "a.mp4") as movie:
        frames = [frame.to_ndarray(format="gray").astype(int) for frame in movie.decode(video=0)]
        assert (len(frames), movie.streams.video[0].average_rate) == (10, 12.5)
    assert np.abs(frames[5] - frames[0]).max() > 50
    save(tmp_path / "a.gif", clip, shot=Shot(height=120))
    with Image.open(tmp_path / "a.gif") as gif:
        assert sum(gif.seek(frame) or gif.info["duration"] for frame in range(gif.n_frames)) == 800
