"""The figures that tell two versions apart."""

import numpy as np

from signstudio.core.body.skeleton import FINGERTIPS, WRISTS
from signstudio.core.evaluation.metrics.motion import change
from signstudio.core.projects.rendering import Version
from signstudio.core.refiner.checks import ANGLES, OVERLAPS, TURNS


def measures(version: Version) -> dict[str, str]:
    """Each is of the whole clip at its own frame rate, however it was aligned."""
    report, clip = version.report, version.clip

    def wrist_motion(order: int, unit: str) -> str:
        sizes = change(clip.joints[:, WRISTS], order)
        return f"{sizes.mean() * clip.fps**order:.2f} {unit}" if sizes.size else "–"

    return {
        "Length": f"{clip.seconds:.2f} s",
        "Violations": f"{report.count:,}",
        "Frames with one": f"{report.broken_frames / len(clip):.0%}",
        "Worst angle": f"{report.excess[:, ANGLES + TURNS].max():.1f}°",
        "Deepest overlap": f"{report.readings[:, OVERLAPS].max():.1f} mm",
        "Bone drift": f"{report.mean_bone_error:.1%}",
        "Wrist speed": wrist_motion(1, "m/s"),
        "Wrist acceleration": wrist_motion(2, "m/s²"),
    }


def separation(left: Version, right: Version) -> dict[str, str]:
    """How far apart the two are, over the frames that are shown side by side."""
    shared = min(len(left.frames), len(right.frames))
    found = {}
    for name, joints in (("Wrists apart", WRISTS), ("Fingertips apart", FINGERTIPS)):
        a, b = (version.clip.joints[:, joints][version.frames[:shared]] for version in (left, right))
        apart = 100 * np.linalg.norm(a - b, axis=-1)
        found[name] = f"{apart.mean():.1f} cm, at most {apart.max():.1f}"
    return found
