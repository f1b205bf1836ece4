"""Overlaps and the head's turn in the audit, and what it makes of them."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from signstudio.core import Clip, audit, load, load_limits, refine, save
from signstudio.core.body.hand import HIGHEST, LOWEST, hand_joints
from signstudio.core.body.head import head_angles, head_from_angles
from signstudio.core.body.proximity import ALL_PAIRS
from signstudio.core.body.shape import PARTS, body_shape
from signstudio.core.body.skeleton import LEFT, REST_POSE, RIGHT
from signstudio.core.body.triplets import TRIPLET_NAMES, TRIPLETS
from signstudio.core.refiner.checks import CHECK_NAMES
from signstudio.core.refiner.findings import BrokenLimit, HeadTurn, Overlap
from signstudio.core.refiner.refinement import Refinement
from tests.bodies import bent
from tests.refiner.poses import hand_on_chest, posed

PIP, DIP = (TRIPLET_NAMES.index(f"left_index_{joint}") for joint in ("pip", "dip"))


def faulty():
    """A hand is in the chest in frames 2 and 3, the head looks backwards in 4, and a finger bends back in 5."""
    poses = [REST_POSE, *map(hand_on_chest, (-0.01, 0.01, 0.03)), REST_POSE, bent(TRIPLETS[DIP], 240).joints[0]]
    return Clip(np.array(poses), head=head_from_angles(np.radians([0, 0, 0, 0, 110, 0])))


def test_each_fault_is_one_finding_of_its_own_type():
    report = audit(faulty())
    overlap, turn, angle = report.findings
    assert list(map(type, report.findings)) == [Overlap, HeadTurn, BrokenLimit]
    assert (overlap.start, overlap.end, overlap.frame, CHECK_NAMES[overlap.check]) == (2, 4, 3, "right_arm_in_torso")
    assert overlap.reading == pytest.approx(1000 * report.overlaps[3])
    assert report.overlaps[3] - report.overlaps[2] == pytest.approx(0.02, abs=0.001)
    assert [PARTS[part].side for part in overlap.parts] == [RIGHT, None]
    assert set(overlap.parts) <= set(report.overlapping_parts(3))
    assert (str(turn), turn.excess) == ("head yaw: 110.0°, allowed -80° to 80°", pytest.approx(30, abs=0.01))
    assert (angle.joints, angle.excess) == ((LEFT.finger("index", 2),), pytest.approx(38, abs=0.5))
    assert (report.count, report.broken_frames, report.findings_at(1)) == (4, 4, [])
    assert audit(refine(report.clip)).findings == ()


def test_a_clip_audited_in_sections_reads_the_same_whatever_was_audited_before():
    clip = faulty()
    for each in (clip, replace(clip, head=None), clip.mirrored(), clip):
        for table in ("anatomical", "paper"):
            assert audit(each, table, cuts=[3, 5, 9]).findings == audit(each, table).findings


def test_overlaps_agree_with_a_dense_sampling_of_the_capsules():
    rng, along = np.random.default_rng(0), np.linspace(0, 1, 120)[:, None]
    for _ in range(3):
        pose = posed(wrist=rng.normal([-0.05, -0.1, 0.2], 0.03), shape=rng.uniform(LOWEST, HIGHEST))
        pose = posed(pose, LEFT, pose[RIGHT.wrist] + [0.1, 0, 0], rng.uniform(LOWEST, HIGHEST), y=-50)
        starts, ends, radii = body_shape(pose)
        centres = starts[:, None] + along * (ends - starts)[:, None]
        sizes = radii[:, :1] + along.T * np.diff(radii)
        deepest = max((sizes[a, :, None] + sizes[b] - cdist(centres[a], centres[b])).max() for a, b in ALL_PAIRS)
        assert audit(Clip(pose[None])).overlaps[0] == pytest.approx(deepest, abs=0.001)


def test_the_head_is_turned_back_only_as_far_as_needed_from_where_the_torso_faces():
    head = head_from_angles(*np.radians([[100, 30], [10, 0], [-60, 0]]))
    refined = refine(Clip(np.array([REST_POSE] * 2), head=head))
    assert np.degrees(head_angles(refined.head[0])) == pytest.approx([80, 10, -45], abs=0.02)
    assert np.array_equal(refined.head[1], head[1])

    facing_left = Rotation.from_euler("y", 40, degrees=True).apply(REST_POSE.copy())
    assert audit(Clip(facing_left[None], head=head_from_angles(np.radians([100])))).count == 0


def test_the_default_table_holds_every_pose_of_the_model_hand():
    angles = np.where(np.random.default_rng(0).random((500, 21)) < 0.5, LOWEST, HIGHEST)
    joints = np.tile(posed(), (500, 1, 1))
    joints[:, RIGHT.hand] = joints[:, [RIGHT.wrist]] + hand_joints(angles)
    report = audit(Clip(joints))
    assert report.limits.name == "anatomical"
    assert not report.violations.any()


@pytest.mark.parametrize("degrees", [20, 0, -15])
def test_a_finger_folded_too_far_does_not_read_as_bent_backwards(degrees):
    clip = bent(TRIPLETS[PIP], degrees)
    assert audit(clip).violations[0, PIP] == pytest.approx(60 - abs(degrees), abs=0.1)
    assert audit(refine(clip)).count == 0


def test_a_stored_clip_keeps_its_table_and_one_from_before_the_contact_stage_has_none(tmp_path):
    old = refine(faulty(), limits=load_limits("paper").with_range(PIP, 40, 170), gate_contact=0)
    settings = {name: value for name, value in old.settings.items() if name != "gate_contact"}
    save(tmp_path / "old.h5", replace(old, settings=settings))
    (stored,) = load(tmp_path / "old.h5")
    assert audit(stored).limits == refine(stored).limits == old.limits
    assert np.array_equal(refine(stored.unrefined(), Refinement.used_for(stored)).joints, old.joints)


def test_inspect_and_the_angle_table_report_them(tmp_path, cli):
    save(tmp_path / "a.h5", faulty())
    depth = audit(faulty()).overlaps[3]
    (summary,) = json.loads(cli("inspect", tmp_path / "a.h5", "--json"))["clips"]
    (overlap,) = summary["overlaps"]
    assert (overlap["kind"], overlap["frames"], overlap["worst_frame"]) == ("right_arm_in_torso", 2, 3)
    assert overlap["depth"] == summary["deepest_overlap"] == pytest.approx(depth, abs=1e-5)
    assert (summary["violation_count"], summary["head_turns"][0]["turn"]) == (4, "head_yaw")
    assert f"right_arm_in_torso: 2 frames; worst {1000 * depth:.1f} mm at frame 3" in cli("inspect", tmp_path / "a.h5")

    save(tmp_path / "a.csv", faulty())
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8").splitlines()))
    assert float(rows[3]["right_arm_in_torso_mm"]) == pytest.approx(1000 * depth, abs=0.001)
    assert float(rows[4]["head_yaw_violation"]) == pytest.approx(30, abs=0.01)
