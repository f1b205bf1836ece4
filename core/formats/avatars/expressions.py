"""Which of a character's morph targets show which of ARKit's expressions."""

import re
from collections.abc import Iterator

import numpy as np

from signstudio.core.body.face import FACE_NAMES, expression
from signstudio.core.support.gltf import Gltf

# How much of each VRM preset an ARKit weight asks for. Each is under its name in VRM 1.0, then in VRM 0.
_PRESETS = {
    ("aa", "a"): expression(jawOpen=1),
    ("ou", "u"): expression(mouthPucker=1),
    ("oh", "o"): expression(mouthFunnel=1),
    ("ee", "e"): expression(mouthStretch=0.5),
    ("blinkleft", "blink_l"): expression(eyeBlinkLeft=1),
    ("blinkright", "blink_r"): expression(eyeBlinkRight=1),
    ("blink",): expression(eyeBlink=0.5),
    ("happy", "joy"): expression(mouthSmile=0.25),
    ("angry",): expression(browDown=0.4),
    ("sad", "sorrow"): expression(mouthFrown=0.3),
    ("surprised",): expression(browInnerUp=0.3, browOuterUp=0.15),
    ("lookup",): expression(eyeLookUp=0.5),
    ("lookdown",): expression(eyeLookDown=0.5),
    ("lookleft",): expression(eyeLookOutLeft=0.5, eyeLookInRight=0.5),
    ("lookright",): expression(eyeLookInLeft=0.5, eyeLookOutRight=0.5),
}
_ARKIT = {name.lower(): np.eye(len(FACE_NAMES))[number] for number, name in enumerate(FACE_NAMES)}
_Binds = list[tuple[int, int, float]]  # a mesh, one of its targets, and that target's weight


def mixes(gltf: Gltf) -> dict[int, np.ndarray]:
    """For each mesh that shows the face, the (targets, 52) matrix from ARKit's weights to its own.

    ARKit's names come first. A preset stands in only for expressions that nothing before it shows.
    """
    counts = [len(mesh["primitives"][0].get("targets", ())) for mesh in gltf.content.get("meshes", ())]
    found = [np.zeros((count, len(FACE_NAMES))) for count in counts]
    named = dict[str, _Binds]()
    for mesh, count in enumerate(counts):
        for target, name in enumerate(gltf.morph_names(mesh)[:count]):
            named.setdefault(_arkit_spelling(name), []).append((mesh, target, 1.0))
    named = {_arkit_spelling(name): binds for name, binds in _vrm_expressions(gltf) if binds} | named
    presets = {name.lower(): binds for name, binds in _vrm_expressions(gltf) if binds}

    wanted = [(named.get(name, []), weights) for name, weights in _ARKIT.items()]
    wanted += [(presets.get(name, []), weights) for names, weights in _PRESETS.items() for name in names]
    shown = np.zeros(len(FACE_NAMES), bool)
    for binds, weights in wanted:
        if binds and not shown[weights > 0].any():
            shown |= weights > 0
            for mesh, target, weight in binds:
                found[mesh][target] += weight * weights
    return {mesh: mix for mesh, mix in enumerate(found) if mix.any()}


def shown_by(name: str) -> np.ndarray:
    """A row of a mix: what a morph target or VRM expression of this name shows. Zeros if it is unknown."""
    presets = {each: weights for names, weights in _PRESETS.items() for each in names}
    return _ARKIT.get(_arkit_spelling(name), presets.get(name.lower(), np.zeros(len(FACE_NAMES))))


def _arkit_spelling(name: str) -> str:
    """blendShape1.eyeBlink_L -> eyeblinkleft."""
    name = re.sub(r"[_. ]l$", "left", re.sub(r"[_. ]r$", "right", name.lower()))
    return re.sub("[^a-z]", "", name.rpartition(".")[2])


def _vrm_expressions(gltf: Gltf) -> Iterator[tuple[str, _Binds]]:
    for group in gltf.extension("VRM").get("blendShapeMaster", {}).get("blendShapeGroups", ()):
        preset = group.get("presetName", "unknown")
        binds = [(bind["mesh"], bind["index"], bind.get("weight", 100) / 100) for bind in group.get("binds", ())]
        yield group.get("name", "") if preset == "unknown" else preset, binds
    expressions, nodes = gltf.extension("VRMC_vrm").get("expressions", {}), gltf.content["nodes"]
    for name, each in (expressions.get("custom", {}) | expressions.get("preset", {})).items():
        binds = each.get("morphTargetBinds", ())
        yield name, [(nodes[bind["node"]]["mesh"], bind["index"], bind["weight"]) for bind in binds]
