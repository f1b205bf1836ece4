"""The few points of a face that we use, and where each tracker keeps them."""

from typing import NamedTuple

import numpy as np


class Feature(NamedTuple):
    """One point of the face. With several landmarks it is their mean, and with none the layout lacks it."""

    place: tuple[float, float, float]  # on a usual face, in millimetres from between the eyes, on the signer's left
    rigid: bool  # no expression moves it
    mesh: tuple[list[int], list[int]]  # left and right among MediaPipe's 468 or 478 points
    outline: tuple[list[int], list[int]]  # the same among the 68 of COCO-WholeBody, or OpenPose's 70


def _middle(*landmarks: int) -> tuple[list[int], list[int]]:
    return list(landmarks), list(landmarks)


FEATURES = {
    "outer_eye": Feature((45, 1, -3), True, ([263], [33]), ([45], [36])),
    "inner_eye": Feature((17, -1, 3), True, ([362], [133]), ([42], [39])),
    "hairline": Feature((0, 60, 10), True, _middle(10), _middle()),
    "forehead": Feature((60, 39, -19), True, ([284], [54]), ([], [])),
    "temple": Feature((70, 11, -42), True, ([389], [162]), ([], [])),
    "above_ear": Feature((72, -6, -50), True, ([356], [127]), ([16], [0])),
    "ear": Feature((71, -22, -54), True, ([454], [234]), ([15], [1])),
    "below_ear": Feature((70, -38, -53), True, ([323], [93]), ([14], [2])),
    "nose_root": Feature((0, 6, 18), True, _middle(168), _middle(27)),
    "nose_bridge": Feature((0, -14, 31), True, _middle(197, 195), _middle(28, 29)),
    "nose_tip": Feature((0, -34, 43), True, _middle(4), _middle(30)),
    "inner_brow": Feature((21, 23, 15), False, ([336, 285, 296, 295], [107, 55, 66, 65]), ([22, 23], [21, 20])),
    "outer_brow": Feature((45, 24, 7), False, ([334, 282, 293, 283], [105, 52, 63, 53]), ([24, 25], [19, 18])),
    "upper_lid": Feature((33, 6, 4), False, ([385, 387], [158, 160]), ([43, 44], [38, 37])),
    "lower_lid": Feature((32, -3, 4), False, ([380, 373], [153, 144]), ([47, 46], [40, 41])),
    "pupil": Feature((31, 2, 3), False, ([473], [468]), ([69], [68])),
    "mouth_corner": Feature((24, -72, 11), False, ([291], [61]), ([54], [48])),
    "lips_top": Feature((0, -63, 28), False, _middle(0), _middle(51)),
    "upper_lip": Feature((0, -71, 23), False, _middle(13), _middle(62)),
    "lower_lip": Feature((0, -72, 23), False, _middle(14), _middle(66)),
    "lips_bottom": Feature((0, -82, 24), False, _middle(17), _middle(57)),
}
ROWS = {name: row for row, name in enumerate(FEATURES)}
RIGID = np.array([feature.rigid for feature in FEATURES.values()])
# (features, 2, 3): the left point and the right one. A point on the midline is there twice.
USUAL_FACE = np.array([feature.place for feature in FEATURES.values()], float)[:, None] * [[1, 1, 1], [-1, 1, 1]]

MESH_SIZES, OUTLINE_SIZES = (468, 478), (68, 70)
# The points of the mesh that reduced files keep, in this order: the contours of the face, brows, eyes and lips.
CONTOUR = [
    *(0, 7, 10, 13, 14, 17, 21, 33, 37, 39, 40, 46, 52, 53, 54, 55, 58, 61, 63, 65, 66, 67, 70, 78, 80, 81, 82, 84),
    *(87, 88, 91, 93, 95, 103, 105, 107, 109, 127, 132, 133, 136, 144, 145, 146, 148, 149, 150, 152, 153, 154, 155),
    *(157, 158, 159, 160, 161, 162, 163, 172, 173, 176, 178, 181, 185, 191, 234, 246, 249, 251, 263, 267, 269, 270),
    *(276, 282, 283, 284, 285, 288, 291, 293, 295, 296, 297, 300, 308, 310, 311, 312, 314, 317, 318, 321, 323, 324),
    *(332, 334, 336, 338, 356, 361, 362, 365, 373, 374, 375, 377, 378, 379, 380, 381, 382, 384, 385, 386, 387, 388),
    *(389, 390, 397, 398, 400, 402, 405, 409, 415, 454, 466),
]
WITHOUT_IRISES = (468, len(CONTOUR))


def pick_features(points: np.ndarray) -> np.ndarray:
    """(frames, landmarks, 3) -> (frames, features, 2, 3), NaN where the layout has no such point."""
    count = points.shape[1]
    numbers = CONTOUR if count == len(CONTOUR) else range(count if count in MESH_SIZES + OUTLINE_SIZES else 0)
    column = {number: place for place, number in enumerate(numbers)}
    features = np.full((len(points), *USUAL_FACE.shape), np.nan)
    for row, feature in enumerate(FEATURES.values()):
        for side, landmarks in enumerate(feature.outline if count in OUTLINE_SIZES else feature.mesh):
            if landmarks and all(landmark in column for landmark in landmarks):
                features[:, row, side] = points[:, [column[landmark] for landmark in landmarks]].mean(axis=1)
    return features
