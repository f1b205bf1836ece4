"""Writes small FBX files, in the format's text form."""

import numpy as np

from signstudio.core.formats.rigs.from_clip import clip_to_bones

TICKS = 46_186_158_000  # in a second


def fbx_text(clip):
    """The clip's rig in centimetres, at 25 fps."""
    times = np.arange(len(clip)) * TICKS // 25
    objects = [
        'AnimationStack: 1, "AnimStack::take", "" {\n}',
        'AnimationLayer: 2, "AnimLayer::base", "" {\n}',
    ]
    links = ['C: "OO",2,1']
    for number, bone in enumerate(clip_to_bones(clip), start=1):
        model, turn = 10 * number, 10 * number + 1
        offset = ",".join(map(str, 100 * bone.offset))
        place = f'P: "Lcl Translation", "Lcl Translation", "", "A",{offset}'
        objects += [f'Model: {model}, "Model::{bone.name}", "LimbNode" {{ Properties70: {{\n{place}\n}} }}']
        objects += [f'AnimationCurveNode: {turn}, "AnimCurveNode::R", "" {{\n}}']
        links += [
            f'C: "OO",{model},{10 * (bone.parent + 1)}',
            f'C: "OO",{turn},2',
            f'C: "OP",{turn},{model}, "Lcl Rotation"',
        ]
        for curve, axis, angles in zip(
            range(turn + 1, turn + 4), "XYZ", bone.rotation.as_euler("xyz", True).T, strict=True
        ):
            arrays = {"KeyTime": times, "KeyValueFloat": angles.round(4), "KeyAttrFlags": [4]}
            arrays |= {"KeyAttrDataFloat": [0] * 4, "KeyAttrRefCount": [len(clip)]}
            keys = "\n".join(f"{name}: *{len(row)} {{ a: {','.join(map(str, row))} }}" for name, row in arrays.items())
            objects.append(f'AnimationCurve: {curve}, "AnimCurve::", "" {{\n{keys}\n}}')
            links.append(f'C: "OP",{curve},{turn}, "d|{axis}"')
    return "\n".join(
        [
            "; FBX 7.4.0 project file",
            "FBXHeaderExtension: {\nFBXVersion: 7400\n}",
            'GlobalSettings: { Properties70: {\nP: "TimeMode", "enum", "", "",10\n} }',
            *("Objects: {", *objects, "}"),
            *("Connections: {", *links, "}\n"),
        ]
    )
