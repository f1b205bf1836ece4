"""Rigs as other programs export them."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from signstudio.core import FACE_NAMES, InputError, load, save
from signstudio.core.body.face import expression
from signstudio.core.body.head import head_from_angles
from signstudio.core.body.skeleton import bone_lengths
from signstudio.core.support.gltf import GlbBuilder, Gltf
from tests.bodies import sign
from tests.formats.fbx import fbx_text

CLIP = sign(frames=41, both=True)
TIMES = np.arange(41) / 25


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    save(path := tmp_path_factory.mktemp("rigs") / "plain.glb", CLIP)
    return path


class Edited:
    """A copy of a .glb file to change."""

    def __init__(self, path):
        self.path, self.gltf = path.with_name("edited.glb"), Gltf(path)
        self.builder, self.content = GlbBuilder.continuing(self.gltf), self.gltf.content
        self.nodes, self.animation = self.content["nodes"], self.content["animations"][0]
        self.place = {node["name"]: number for number, node in enumerate(self.nodes)}

    def add_node(self, parent=None, **node):
        self.nodes.append(node)
        if parent is not None:
            self.nodes[parent].setdefault("children", []).append(len(self.nodes) - 1)
        return len(self.nodes) - 1

    def animate(self, animation, node, part, values):
        curve = {"input": self.builder.add(TIMES[: len(values)]), "output": self.builder.add(values, sparse=True)}
        animation.setdefault("samplers", []).append(curve)
        target = {"node": node, "path": part}
        animation.setdefault("channels", []).append({"sampler": len(animation["samplers"]) - 1, "target": target})
        return animation

    def load(self, **hints):
        self.path.write_bytes(self.builder.to_bytes(self.content))
        return load(self.path, **hints)


def arms_error(clip):
    return np.abs(clip.joints - CLIP.joints)[:, 2:].max()


@pytest.mark.parametrize("extension", [".glb", ".bvh"])
def test_the_head_and_the_face_come_back(tmp_path, extension):
    head = head_from_angles(0.3 + 0.2 * np.sin(5 * TIMES), 0.2, -0.1)
    face = np.outer(TIMES / 2, expression(jawOpen=1, browDownLeft=0.5))
    save(path := tmp_path / f"a{extension}", replace(CLIP, head=head, face=face))
    (clip,) = load(path)
    assert np.allclose(clip.head, head, atol=1e-4)
    assert np.allclose(clip.face, face, atol=1e-4) if extension == ".glb" else clip.face is None


def test_a_rig_with_no_head_or_face_in_its_animation_gives_none(plain):
    (clip,) = load(plain)
    assert (clip.head, clip.face) == (None, None)


def test_a_vrm_animations_expressions_are_the_face(plain):
    file = Edited(plain)
    node = file.add_node(name="mouth")
    file.animate(file.animation, node, "translation", np.outer(TIMES / 2, [1, 0, 0]))
    file.content["extensions"] = {"VRMC_vrm_animation": {"expressions": {"preset": {"aa": {"node": node}}}}}
    assert np.allclose(file.load()[0].face[:, FACE_NAMES.index("jawOpen")], TIMES / 2, atol=1e-5)


def test_a_separate_animation_of_morph_targets_joins_its_take(plain):
    file = Edited(plain)
    mesh = {"primitives": [{"attributes": {}, "targets": [{}]}], "extras": {"targetNames": ["eyeBlink_L"]}}
    file.content["meshes"].append(mesh)
    node = file.add_node(name="Head", mesh=len(file.content["meshes"]) - 1)
    file.content["animations"].append(file.animate({}, node, "weights", TIMES / 2))
    (clip,) = file.load()
    assert np.allclose(clip.face[:, FACE_NAMES.index("eyeBlinkLeft")], TIMES / 2, atol=1e-5)


def test_a_bind_pose_is_no_sign(plain):
    file = Edited(plain)
    file.content["animations"].insert(0, file.animate({}, 0, "rotation", np.tile([0, 0, 0, 1], (3, 1))))
    (clip,) = file.load()
    assert (clip.name, len(clip)) == ("edited", len(CLIP))
    del file.content["animations"][1]
    with pytest.raises(InputError, match="bind pose"):
        file.load()


def test_a_head_that_hangs_low_does_not_tip_the_body_over(plain):
    file = Edited(plain)
    file.nodes[file.place["Nose"]]["name"] = "end"
    file.nodes[file.place["Head"]]["translation"] = [0, 0.02, 0.15]
    assert arms_error(*file.load()) < 1e-4


def test_helper_bones_are_no_fingers(plain):
    file = Edited(plain)
    parent = file.place["LeftHand"]
    for name in ("MCH-f_index.01_drv.L", "f_index.01_master.L", "MCH-f_index.02_drv.L", "MCH-f_index.02.L") * 2:
        parent = file.add_node(parent, name=name)
    assert arms_error(*file.load()) < 1e-4


def test_keys_that_are_far_apart_are_sampled_along_their_curves(plain):
    file = Edited(plain)
    for sampler in file.animation["samplers"]:
        sampler |= {end: file.builder.add(file.gltf.values(sampler[end])[::5]) for end in ("input", "output")}
    (clip,) = file.load()
    assert (clip.fps, len(clip)) == (25, len(CLIP))
    assert np.allclose(bone_lengths(clip.joints), bone_lengths(CLIP.joints), atol=1e-4)


def test_of_two_characters_the_one_who_moves_is_taken(plain):
    file = Edited(plain)
    signer, count = copy.deepcopy(file.nodes), len(file.nodes)
    file.nodes += [node | {"children": [child + count for child in node.get("children", ())]} for node in signer]
    for channel in file.animation["channels"]:
        channel["target"]["node"] += count
    assert arms_error(*file.load()) < 1e-4


def test_the_heads_turn_is_from_its_rest_whichever_way_the_bone_points(plain):
    file = Edited(plain)
    head, askew = file.place["Head"], Rotation.from_euler("xz", [90, 20], degrees=True)
    file.nodes[head]["rotation"] = askew.as_quat().tolist()
    channels = file.animation["channels"]
    channels[:] = [each for each in channels if each["target"]["node"] not in (head, file.place["Neck"])]
    file.animate(
        file.animation, head, "rotation", np.tile((Rotation.from_rotvec([0, 0.4, 0]) * askew).as_quat(), (41, 1))
    )
    assert np.allclose(file.load()[0].head, head_from_angles(0.4), atol=1e-4)


def test_fbx_is_read_and_a_damaged_one_is_refused(tmp_path):
    pytest.importorskip("ufbx")
    (path := tmp_path / "a.fbx").write_text(text := fbx_text(CLIP))
    (clip,) = load(path)
    assert clip.fps == 25
    assert arms_error(clip) < 1e-4
    for damaged in (text[: len(text) // 2], text.replace("*41", "*4100000000", 1).replace("Hand", "Paw")):
        path.write_text(damaged)
        with pytest.raises(InputError, match=r"cut off|no right arm"):
            load(path)
