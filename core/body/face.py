"""The face as ARKit's 52 expression weights, each from 0 to 1. Left and right are the signer's own."""

import numpy as np

_PAIRED = {
    "brow": ("Down", "OuterUp"),
    "cheek": ("Squint",),
    "eye": ("Blink", "LookDown", "LookIn", "LookOut", "LookUp", "Squint", "Wide"),
    "jaw": ("",),
    "mouth": ("", "Dimple", "Frown", "LowerDown", "Press", "Smile", "Stretch", "UpperUp"),
    "nose": ("Sneer",),
}
_SINGLE = {
    "brow": ("InnerUp",),
    "cheek": ("Puff",),
    "jaw": ("Forward", "Open"),
    "mouth": ("Close", "Funnel", "Pucker", "RollLower", "RollUpper", "ShrugLower", "ShrugUpper"),
    "tongue": ("Out",),
}
FACE_NAMES = tuple(
    sorted(
        [part + action + side for part, actions in _PAIRED.items() for action in actions for side in ("Left", "Right")]
        + [part + action for part, actions in _SINGLE.items() for action in actions]
    )
)
NEUTRAL_FACE = np.zeros(len(FACE_NAMES), np.float32)


def _opposite(name: str) -> str:
    return name.replace("Left", "Right") if name.endswith("Left") else name.replace("Right", "Left")


_MIRRORED = [FACE_NAMES.index(_opposite(name)) for name in FACE_NAMES]


def mirror_face(face: np.ndarray) -> np.ndarray:
    return face[..., _MIRRORED]
