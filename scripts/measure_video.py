"""Export generated signs as video of an avatar, track that with MediaPipe, and see what survives."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from signstudio.core import Generator, load, save
from signstudio.core.body.skeleton import LEFT, RIGHT
from signstudio.core.formats.avatars.choices import load_avatar
from signstudio.core.formats.video import landmarks, track_ahead
from signstudio.core.formats.video_tracker import BODY_AND_HANDS
from signstudio.core.models.recogniser.recogniser import Recogniser
from signstudio.core.scene.shot import Shot, parse_size

RAISED = -0.4  # metres; a wrist above this is signing
TRACKED_WRISTS = {LEFT: 33, RIGHT: 54}  # of each hand among MediaPipe's points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", default="ins")
    parser.add_argument("--avatar", default="human")
    parser.add_argument("--size", default="720p")
    parser.add_argument("--signs", type=int, default=30, help="how many, drawn at random from the vocabulary")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    generator, recogniser = Generator.load(language=arguments.language), Recogniser.load(language=arguments.language)
    glosses = np.random.default_rng(arguments.seed).permutation(list(generator.vocabulary))[: arguments.signs].tolist()
    clips = [generator.generate(gloss, seed=arguments.seed) for gloss in glosses]
    width, height = parse_size(arguments.size)
    shot = Shot(avatar=load_avatar(arguments.avatar), width=width, height=height, captions="none")

    with tempfile.TemporaryDirectory() as folder:
        videos = [Path(folder) / f"{number}.mp4" for number in range(len(clips))]
        started, used = time.perf_counter(), time.process_time()
        for video, clip in zip(videos, clips, strict=True):
            save(video, clip, shot=shot)
        elapsed, used = time.perf_counter() - started, time.process_time() - used
        track_ahead(videos)
        seen = [np.isfinite(landmarks(video)[0][..., 0]) for video in videos]
        tracked = [load(video)[0] for video in videos]

    faces = np.concatenate([found[:, BODY_AND_HANDS] for found in seen])
    hands = np.concatenate(
        [
            found[clip.joints[:, side.wrist, 1] > RAISED, point]
            for clip, found in zip(clips, seen, strict=True)
            for side, point in TRACKED_WRISTS.items()
        ]
    )
    played = sum(clip.seconds for clip in clips)
    print(f"{played:.1f} s of video were written in {elapsed:.1f} s, with {used:.1f} s of processor time")
    print(f"The face was found in {faces.mean():.1%} of {len(faces)} frames")
    print(f"A raised hand was found {hands.mean():.1%} of {len(hands)} times")
    for source, each in {"the clips themselves": clips, "the videos": tracked}.items():
        readings = recogniser.read_all(each)
        missed = [gloss for gloss, reading in zip(glosses, readings, strict=True) if list(reading.glosses) != [gloss]]
        print(f"From {source}, {len(glosses) - len(missed)} of {len(glosses)} signs were read; missed: {missed}")


if __name__ == "__main__":
    main()
