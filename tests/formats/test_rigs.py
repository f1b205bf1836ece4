"""BVH and glTF, checked with independent readers."""

import re

import bvhio
import numpy as np
import pygltflib
import pytest
from scipy.spatial.transform import Rotation

from signstudio.core import Clip, InputError, load, refine, save
from signstudio.core.formats.rigs.from_clip import clip_to_bones
from tests.bodies import sign

FINGERS = ("Thumb", "Index", "Middle", "Ring", "Pinky")
OUR_JOINTS = [
    *("Nose", "Neck"),
    *(side + part for side in ("Right", "Left") for part in ("Arm", "ForeArm", "Hand")),
    *(
        f"{side}Hand{part}"
        for side in ("Left", "Right")
        for part in ["Index", *(f + n for f in FINGERS for n in "1234")]
    ),
]


@pytest.fixture(params=["generated", "unrefined", "noisy"])
def clip(request, generator):
    if request.param == "noisy":  # its hands' roots are apart from its wrists, as in PHOENIX14T
        return refine(Clip(sign(frames=15).joints + 0.01 * np.random.default_rng(0).normal(size=(15, 50, 3))))
    return generator.generate("HELLO", refiner="exact" if request.param == "generated" else "off")


def test_bvh_kinematics_match_within_a_millimetre(clip, tmp_path):
    save(tmp_path / "a.bvh", clip)
    root = bvhio.readAsHierarchy(str(tmp_path / "a.bvh"))
    joints = {joint.Name: joint for joint, _, _ in root.layout()}
    for frame in range(0, len(clip), 3):
        root.loadPose(frame)
        assert np.abs([list(joints[name].PositionWorld) for name in OUR_JOINTS] - clip.joints[frame]).max() < 0.001
    assert (tmp_path / "a.bvh").read_text().count("Xposition") == 1 + (clip.head is not None) or clip.raw is None


def test_glb_kinematics_match_within_a_millimetre(clip, tmp_path):
    save(tmp_path / "a.glb", clip)
    gltf = pygltflib.GLTF2().load(tmp_path / "a.glb")
    (animation,), tracks, found = gltf.animations, {}, {}
    for channel in animation.channels:
        view = gltf.bufferViews[gltf.accessors[animation.samplers[channel.sampler].output].bufferView]
        values = np.frombuffer(gltf.binary_blob()[view.byteOffset :][: view.byteLength], "<f4")
        tracks[channel.target.node, channel.target.path] = values.reshape(len(clip), -1).astype(float)

    def walk(index, position, rotation):
        node = gltf.nodes[index]
        found[node.name] = position = position + rotation.apply(tracks.get((index, "translation"), node.translation))
        for child in node.children:
            walk(child, position, rotation * Rotation.from_quat(tracks[index, "rotation"]))

    walk(0, 0, Rotation.identity())
    assert np.abs(np.stack([found[name] for name in OUR_JOINTS], axis=1) - clip.joints).max() < 0.001


def test_no_arm_bone_flips_about_its_length(generator):
    for bone in clip_to_bones(generator.generate(generator.vocabulary)):
        if bone.name.endswith("Arm"):
            x, _, _, w = (bone.rotation[:-1].inv() * bone.rotation[1:]).as_quat(canonical=True).T
            assert np.degrees(2 * np.abs(np.arctan2(x, w))).max() < (35 if "Fore" in bone.name else 60)


@pytest.mark.parametrize("extension", ["bvh", "glb"])
@pytest.mark.parametrize("fps", [25, 29.97, 120])
def test_our_own_rigs_load_back(tmp_path, extension, fps):
    clip = sign(both=True, fps=fps)
    save(tmp_path / f"a.{extension}", clip)
    (back,) = load(tmp_path / f"a.{extension}")
    assert back.fps == pytest.approx(fps)
    assert np.abs(back.joints - clip.joints).max() < 1e-4


# For each rig: the upper arm, forearm and hand, its words for the fingers, and a finger bone's name.
NAMINGS = {
    "mixamo": (
        "mixamorig:{Side}Arm mixamorig:{Side}ForeArm mixamorig:{Side}Hand",
        FINGERS,
        "mixamorig:{Side}Hand{f}{n}",
    ),
    "unreal": ("upperarm_{s} lowerarm_{s} hand_{s}", [f.lower() for f in FINGERS], "{f}_0{n}_{s}"),
    "rigify": (
        "DEF-upper_arm.{S} DEF-forearm.{S} DEF-hand.{S}",
        "thumb f_index f_middle f_ring f_pinky",
        "DEF-{f}.0{n}.{S}",
    ),
    "vroid": (
        "J_Bip_{S}_UpperArm J_Bip_{S}_LowerArm J_Bip_{S}_Hand",
        "Thumb Index Middle Ring Little",
        "J_Bip_{S}_{f}{n}",
    ),
    "smpl-x": ("{side}_shoulder {side}_elbow {side}_wrist", [f.lower() for f in FINGERS], "{side}_{f}{n}"),
    "daz": ("{s}Shldr {s}ForeArm {s}Hand", "Thumb Index Mid Ring Pinky", "{s}{f}{n}"),
    "biped": ("Bip01_{S}_UpperArm Bip01_{S}_Forearm Bip01_{S}_Hand", "0 1 2 3 4", "Bip01 {S} Finger{f}{less}"),
}


@pytest.mark.parametrize("rig", NAMINGS)
def test_common_bone_names_are_understood(tmp_path, rig):
    clip, (arm, fingers, pattern), names = sign(both=True), NAMINGS[rig], {}
    for side in ("Left", "Right"):
        keys = {"Side": side, "side": side.lower(), "S": side[0], "s": side[0].lower()}
        names |= dict(zip((f"{side}Arm", f"{side}ForeArm", f"{side}Hand"), arm.format(**keys).split(), strict=True))
        for ours, theirs in zip(FINGERS, fingers.split() if isinstance(fingers, str) else fingers, strict=True):
            names[f"{side}Hand{ours}"] = f"palm_{side}_{len(names)}"
            names |= {
                f"{side}Hand{ours}{n}": pattern.format(f=theirs, n=n, less=n - 1 or "", **keys) for n in (1, 2, 3)
            }
            names[f"{side}Hand{ours}4"] = f"tip{len(names)}"
    save(path := tmp_path / "a.bvh", clip)
    path.write_text(re.sub(r"(?<=JOINT )\w+", lambda match: names.get(match[0], match[0]), path.read_text()))
    assert np.abs(load(path)[0].joints - clip.joints).max() < 1e-4


def test_a_rig_in_centimetres_with_z_up_and_its_back_turned_is_stood_up(tmp_path):
    clip = sign(both=True)
    save(tmp_path / "a.glb", clip)
    gltf = pygltflib.GLTF2().load(tmp_path / "a.glb")
    turn = Rotation.from_euler("yx", [140, 90], degrees=True).as_quat().tolist()
    gltf.nodes.append(pygltflib.Node(children=[0], rotation=turn, scale=[100] * 3, translation=[5, 6, 7]))
    gltf.convert_buffers(pygltflib.BufferFormat.DATAURI)
    gltf.save(tmp_path / "a.gltf")
    assert np.abs(load(tmp_path / "a.gltf")[0].joints - clip.joints).max() < 1e-4


def test_a_gltf_may_not_read_files_outside_its_folder(tmp_path):
    save(tmp_path / "a.glb", sign())
    gltf = pygltflib.GLTF2().load(tmp_path / "a.glb")
    gltf.buffers[0].uri = "../secret.bin"
    (tmp_path / "a.gltf").write_text(gltf.to_json())
    with pytest.raises(InputError, match="outside its folder"):
        load(tmp_path / "a.gltf")


def test_a_rig_with_no_arms_is_refused(tmp_path):
    save(path := tmp_path / "a.bvh", sign())
    path.write_text(path.read_text().replace("Hand", "Paw"))
    with pytest.raises(InputError, match="no right arm"):
        load(path)
