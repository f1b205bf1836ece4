import json
from dataclasses import replace

import numpy as np
import pytest

from signstudio.core import Clip, InputError, evaluate, load, save
from signstudio.core.body.triplets import TRIPLET_NAMES, TRIPLETS
from signstudio.core.evaluation.compare import compare
from tests.bodies import bent, sign

REAL = [replace(sign(seed, 50 + seed, both=seed % 2), name=f"id{seed}", glosses=(f"G{seed}",)) for seed in range(8)]


def values(report, row="system"):
    return {name: estimate.value for name, estimate in report.rows[row].items()}


def test_known_faults_get_their_known_scores():
    shifted = values(compare([replace(clip, joints=clip.joints + np.float32([0, 0, 0.01])) for clip in REAL], REAL))
    expected = {"mpjpe": 10, "dtw": 10, "mpjae": 0, "fid": 50 * 0.01**2, "wrist_motion": 1, "finger_motion": 1}
    assert {name: shifted[name] for name in expected} == pytest.approx(expected, rel=0.02, abs=1e-3)
    slow = compare([replace(clip, fps=12.5) for clip in REAL], REAL, second_seed=None)
    assert [values(slow)[name] for name in ("duration", "wrist_motion")] == pytest.approx([2, 0.5], rel=0.05)
    assert not slow.about["true lengths"]

    triplet = TRIPLETS[TRIPLET_NAMES.index("left_index_dip")]
    poses = {angle: bent(triplet, angle).joints for angle in (20, 106)}
    made = np.concatenate([poses[20], *[poses[106]] * 3])
    report = compare(
        [Clip(made)], [Clip(poses[106].repeat(4, axis=0))], second_seed=[Clip(made + np.float32([0.003, 0, 0]))]
    )
    assert report.violations["system"][triplet.name] == 25
    step = np.linalg.norm(poses[20] - poses[106], axis=-1).max()
    expected = {"mpjae": 86 / 43 / 4, "jerk": step * 25**3 / 50, "variety": 3, "drift": 0}
    assert {name: values(report)[name] for name in expected} == pytest.approx(expected, rel=0.01, abs=1e-3)
    assert report.rows["system"]["mpjae"].low is None  # one sentence gives no interval
    grown = Clip(poses[106] * np.float32([1, 1, 1, 1.2])[:, None, None])
    assert values(compare([grown], [grown]))["drift"] == pytest.approx(20 / 4, rel=1e-3)


def test_standing_still_is_exposed():
    mean = np.concatenate([clip.joints for clip in REAL]).mean(axis=0)
    report = compare([replace(clip, joints=np.tile(mean, (len(clip), 1, 1))) for clip in REAL], REAL)
    assert values(report)["wrist_motion"] == 0
    assert values(report)["dtw"] == pytest.approx(values(report, "frozen mean pose")["dtw"], rel=1e-4)
    assert any("NO DIFFERENT from shuffled glosses" in verdict for verdict in report.verdicts())
    assert "under half their real speed" in report.warnings[0]


def test_predictions_are_paired_by_id_and_reported_three_ways(cli, tmp_path):
    hostile = [replace(REAL[0], name="<script>[bold]"), *REAL[1:]]
    save("real.skels", hostile), save("made.skels", hostile[::-1])
    printed = cli(
        "evaluate", "real.skels", "--predictions", "made.skels", "--other-formulas", "-o", "r.json", "-o", "r.html"
    )
    stored, page = json.loads((tmp_path / "r.json").read_text("utf-8")), (tmp_path / "r.html").read_text("utf-8")
    assert list(stored["rows"]) == ["system", "real data", "frozen mean pose", "shuffled glosses"]
    assert stored["rows"]["system"]["mpjpe"]["value"] == 0 < stored["rows"]["shuffled glosses"]["mpjpe"]["low"]
    assert all(words in printed for words in ("true lengths: yes", "SLRTP DTW-MJE", "degrees", "better than shuffled"))
    assert "&lt;script&gt;" in page
    assert not any(words in page for words in ("<script", "http", "src="))
    assert "exists already" in cli("evaluate", "real.skels", "--predictions", "made.skels", "-o", "r.json", fails=True)


def test_mismatched_ids_are_refused(tmp_path):
    save(tmp_path / "real.h5", REAL[:3]), save(tmp_path / "made.h5", [REAL[0], REAL[0], REAL[5]])
    with pytest.raises(InputError, match=r"twice \(id0\).*no prediction \(id1, id2\).*no reference \(id5\)"):
        evaluate(tmp_path / "real.h5", predictions=tmp_path / "made.h5")
    assert values(evaluate(tmp_path / "real.h5", predictions=tmp_path / "made.h5", by_order=True))["mpjpe"] > 0


def test_a_model_is_told_of_overlap_and_unknown_glosses(generator, tmp_path):
    seen = replace(REAL[0], name=generator.header.trained_on[0], glosses=("HELLO", "UNSEEN"))
    save(tmp_path / "real.h5", [seen, replace(REAL[1], glosses=("teacher",))])
    report = evaluate(tmp_path / "real.h5", true_lengths=True, keep=tmp_path / "made.h5")
    assert [report.about[name] for name in ("unknown glosses", "seen in training", "true lengths")] == [1, 1, True]
    assert "trained on 1 of these 2" in report.warnings[0]
    assert "wer" not in report.metrics  # the starter recogniser is no judge of words that it lacks
    assert [(clip.name, len(clip)) for clip in load(tmp_path / "made.h5")] == [(seen.name, 50), ("id1", 51)]
    with pytest.raises(InputError, match="UNSEEN"):
        generator.generate("HELLO UNSEEN")


def test_transitions_are_scored_under_both_protocols(tmp_path):
    save(tmp_path / "real.h5", [*REAL, sign(frames=20)])
    report = evaluate(tmp_path / "real.h5", "transitions")
    assert report.about["too short to score"] == 1
    for name in ("dtw_20_10", "dtw_10_20"):
        errors = [values(report, row)[name] for row in ("real data", "system", "frozen mean pose")]
        assert errors == sorted(errors)
    assert "10 shown and 20 hidden" in report.to_html()
