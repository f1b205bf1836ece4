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


def expression(**weights: float) -> np.ndarray:
    """A face from weights by name. A name without Left or Right sets both sides: `expression(browDown=0.8)`."""
    face = NEUTRAL_FACE.copy()
    for name, weight in weights.items():
        face[face_columns(name)] = weight
    return face


def face_columns(name: str) -> list[int]:
    """Where a weight is in `FACE_NAMES`; for a name without Left or Right, the left one and the right one."""
    names = [name] if name in FACE_NAMES else [name + "Left", name + "Right"]
    return [FACE_NAMES.index(name) for name in names]
