"""How well a character keeps the contacts of generated signs. Each gap of a clip is measured again on it."""

import argparse
from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from signstudio.core import Clip, Generator, load_avatar
from signstudio.core.body.shape import HEAD, body_shape
from signstudio.core.body.skeleton import FINGERTIPS, LEFT, NOSE, RIGHT, SIDES
from signstudio.core.scene.avatar import Avatar
from signstudio.core.scene.figure import Figure, figure

CONTACT = 0.025  # metres; a wider gap is not measured
EVERY = 5  # frames
KINDS = ("Fingertip to head", "Hand to hand", "Thumb to fingertip")


def head_skin(shown: Figure) -> np.ndarray:
    on_head = shown.avatar.joint_of_bone == NOSE
    return np.concatenate([part.skinned(shown.matrices)[0][on_head[part.main_bones]] for part in shown.avatar.parts])


def differences(avatar: Avatar, clip: Clip, frame: int) -> Iterator[tuple[str, float]]:
    """For each contact in the frame, its kind and the metres by which the character's gap differs."""
    joints, shown = clip.joints[frame], figure(avatar, clip, frame)
    shape = body_shape(joints, None if clip.head is None else clip.head[frame])
    gaps = shape.nearest(joints[FINGERTIPS], HEAD).distance
    if gaps.min() < CONTACT:
        tip = shown.joints[[FINGERTIPS[gaps.argmin()]]]
        yield KINDS[0], abs(cdist(tip, head_skin(shown)).min() - gaps.min())

    groups = [(KINDS[1], LEFT.hand, RIGHT.hand)]
    for side in SIDES:
        thumb, *fingers = (tip for tip in FINGERTIPS if tip in np.r_[side.hand])
        groups.append((KINDS[2], [thumb], fingers))
    for kind, first, second in groups:
        ours, theirs = (cdist(each[first], each[second]).ravel() for each in (joints, shown.joints))
        if ours.min() < CONTACT:
            yield kind, abs(theirs[ours.argmin()] - ours.min())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "avatars", nargs="*", default=["human", "human:masculine"], help="names, or files of characters"
    )
    parser.add_argument("--language", default="fsl")
    parser.add_argument("--signs", type=int, default=100, help="how many, drawn at random from the vocabulary")
    arguments = parser.parse_args()
    generator = Generator.load(language=arguments.language)
    glosses = np.random.default_rng(0).permutation(list(generator.vocabulary))[: arguments.signs].tolist()
    clips = [generator.generate(gloss) for gloss in glosses]
    for name in arguments.avatars:
        avatar, found = load_avatar(name), {kind: [] for kind in KINDS}
        for clip in clips:
            for frame in range(clip.spans[0].start, clip.spans[0].end, EVERY):
                for kind, difference in differences(avatar, clip, frame):
                    found[kind].append(100 * difference)
        print(name)
        for kind, values in found.items():
            if values:
                print(f"  {kind}, {len(values)} times: median {np.median(values):.1f} cm, worst {max(values):.1f}")


if __name__ == "__main__":
    main()
