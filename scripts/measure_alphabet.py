"""Checks each spelled letter against recorded hands: python scripts/measure_alphabet.py asl-letters/hands.npz

The file has, for each letter, (N, 21, 3) MediaPipe landmarks of a mirrored right hand. A spelled letter is taken in
the middle of its span and seen from the front. Hands are centred and scaled but not turned, so orientation counts.
"""

import sys
from string import ascii_uppercase

import numpy as np

from signstudio.core.body.skeleton import RIGHT
from signstudio.core.languages.fingerspelling import fingerspell

ASPECT = 16 / 9  # not stored; it gives the recorded palms their usual proportions


def outline(hands: np.ndarray) -> np.ndarray:
    """(..., 21, 2) in the picture's plane, at a common size. Tracked depth is too flat to compare."""
    centred = hands[..., :2] - hands[..., :2].mean(axis=-2, keepdims=True)
    return centred / np.linalg.norm(centred, axis=(-2, -1), keepdims=True)


def main(path: str) -> None:
    with np.load(path) as file:
        recorded = {letter: outline(file[letter] * [-ASPECT, -1, 1]) for letter in ascii_uppercase}
    clip, right = fingerspell(ascii_uppercase), 0
    for span in clip.spans:
        hand = outline(clip.joints[(span.start + span.end) // 2, RIGHT.hand])
        distances = {letter: np.linalg.norm(hands - hand, axis=(1, 2)).min() for letter, hands in recorded.items()}
        nearest = sorted(distances, key=distances.__getitem__)
        right += nearest[0] == span.label
        print(span.label, "is nearest to", ", ".join(f"{letter} ({distances[letter]:.2f})" for letter in nearest[:3]))
    print(f"{right} of {len(clip.spans)} letters are nearest to their own recordings")


if __name__ == "__main__":
    main(sys.argv[1])
