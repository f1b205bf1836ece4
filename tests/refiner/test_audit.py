from collections import Counter

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from signstudio import resources
from signstudio.core import Clip, InputError, audit, load, load_limits, refine
from signstudio.core.body.limits import BUNDLED
from signstudio.core.body.skeleton import JOINT_NAMES, PARENTS, REST_POSE, SIDES, mirror
from signstudio.core.body.triplets import TRIPLET_NAMES, TRIPLETS
from tests.bodies import SAMPLES, bent, needs_data

PAPER = (resources.LIMITS / "paper.toml").read_text()


def test_the_skeleton_is_the_documented_one():
    assert [JOINT_NAMES[joint] for joint in (0, 1, 4, 7, 8, 29, 49)] == [
        *("nose", "neck", "right_wrist", "left_wrist", "left_hand", "right_hand", "right_little_tip")
    ]
    assert (PARENTS[8], PARENTS[29], PARENTS[13], PARENTS[14]) == (7, 4, 8, 13)
    assert np.allclose(mirror(REST_POSE), REST_POSE)
    kinds = Counter(triplet.kind for triplet in TRIPLETS)
    assert len(set(TRIPLET_NAMES)) == 43
    assert sum(count for kind, count in kinds.items() if kind.endswith(("cmc", "mcp", "ip"))) == 30


@pytest.mark.parametrize("table", ["paper", "anatomical"])
@pytest.mark.parametrize("index", range(43), ids=TRIPLET_NAMES)
def test_each_triplet_has_a_pose_that_breaks_it(index, table):
    low = load_limits(table).low[index]
    assert audit(Clip(REST_POSE[None]), table).violations[0, index] == 0
    clip = bent(TRIPLETS[index], low - 7)
    assert audit(clip, table).angles[0, index] == pytest.approx(low - 7, abs=0.01)
    assert audit(clip, table).violations[0, index] == pytest.approx(7, abs=0.01)
    assert audit(refine(clip, limits=table)).count == 0


def test_only_the_anatomical_table_accepts_a_straight_arm():
    elbow = TRIPLET_NAMES.index("left_elbow")
    straight = bent(TRIPLETS[elbow], 180)
    assert audit(straight, "paper").violations[0, elbow] == pytest.approx(5, abs=0.01)
    assert audit(straight, "anatomical").violations[0, elbow] == 0


@pytest.mark.parametrize("side", SIDES, ids=lambda side: side.name)
def test_only_the_anatomical_table_catches_a_finger_bent_backwards(side):
    pip = TRIPLET_NAMES.index(f"{side.name}_middle_pip")
    turned = Rotation.random(random_state=1).apply(bent(TRIPLETS[pip], 220).joints[0])
    assert audit(Clip(turned[None]), "paper").violations[0, pip] == 0
    assert audit(Clip(turned[None]), "anatomical").violations[0, pip] == pytest.approx(13, abs=0.1)


def test_an_angle_beside_a_bone_of_no_length_does_not_exist():
    report = audit(Clip(np.zeros((1, 50, 3))))
    assert np.isnan(report.angles).all()
    assert report.count == 0


def test_a_users_table_can_set_one_angle_apart(tmp_path):
    (tmp_path / "mine.toml").write_text(PAPER + "Left_Elbow = [30, 120]\n", encoding="utf-8-sig", newline="\r\n")
    report = audit(Clip(REST_POSE[None]), tmp_path / "mine.toml")
    assert [TRIPLET_NAMES[index] for index in np.flatnonzero(report.violations[0])] == ["left_elbow"]
    assert audit(refine(report.clip, limits=report.limits)).count == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PAPER.replace("elbow =", "elbwo ="), "nearest is elbow"),
        (PAPER.replace("[30, 175]", "[175, 30]"), "must rise"),
        (PAPER.replace("[30, 175]", '"30-175"'), "two numbers"),
        (PAPER.replace("175", "1" * 400), "two numbers"),
        (PAPER.replace("wrist = [90, 180]", ""), "no range is given for wrist"),
        (PAPER.replace("format_version = 1", "format_version = 2"), "upgrade"),
        ("elbow,30,175", "line 1"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=f"bad.toml.*{cause}"):
        load_limits(tmp_path / "bad.toml")


@needs_data
def test_motion_capture_breaks_no_limit_of_either_table_and_overlaps_little():
    clips = [load(file)[0] for file in (SAMPLES / "gltf").iterdir()]
    assert [audit(clip, table).violations.any() for clip in clips for table in BUNDLED] == [False] * 6
    overlaps = np.concatenate([audit(clip).overlaps for clip in clips])
    assert overlaps.max() < 0.01
    assert (overlaps > 0.005).mean() < 0.04
