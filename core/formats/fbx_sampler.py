"""The process that samples an FBX file's animations with ufbx: python -m ...fbx_sampler FILE OUT.npz."""

import gc
import os
import sys
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import ufbx

MAX_POSES = 5_000_000  # frames times bones and morph targets, in all takes together


def sample(path: Path, output: Path) -> NoReturn:
    try:
        scene = ufbx.load_memory(path.read_bytes(), ignore_geometry=True, ignore_embedded=True)
    except ufbx.UfbxError as error:
        _leave(f"not an FBX file, or one that is cut off ({error})")
    # ufbx 0.0.5 crashes once any element that it handed out is freed, so all that are used are kept in lists.
    gc.disable()
    _meshes, curves = list(scene.meshes), list(scene.anim_curves)
    nodes, morphs, takes = list(scene.nodes), list(scene.blend_channels), list(scene.anim_stacks)
    fps = float(f"{scene.settings.frames_per_second:.5g}")
    periods = [_period(take, curves if len(takes) == 1 else []) for take in takes]
    lengths = [max(round((end - start) * fps), 0) + 1 for start, end in periods]
    if sum(lengths) * (len(nodes) + len(morphs)) > MAX_POSES:
        _leave(f"{sum(lengths):,} frames of {len(nodes)} bones are more than the {MAX_POSES:,} poses that are read")
    arrays: dict[str, Any] = {
        "fps": fps,
        "bones": ["" if node.mesh and not len(node.children) else node.name for node in nodes],
        "parents": [node.parent.typed_id if node.parent else -1 for node in nodes],
        "rest": [_row(node.local_transform) for node in nodes],
        "morphs": [morph.name for morph in morphs],
        "takes": [take.name for take in takes],
    }
    for number, (take, (start, _), frames) in enumerate(zip(takes, periods, lengths, strict=True)):
        motion, times = take.anim, (start + np.arange(frames) / (fps or 1)).tolist()
        arrays[f"poses {number}"] = [
            np.array([_row(node.evaluate_transform(motion, t)) for t in times]) for node in nodes
        ]
        arrays[f"weights {number}"] = [[morph.evaluate_blend_weight(motion, t) for t in times] for morph in morphs]
    np.savez(output, **arrays)
    _leave()


def _period(take: Any, curves: list[Any]) -> tuple[float, float]:
    """In seconds. A take that states none lasts as long as its `curves`."""
    if take.time_end > take.time_begin:
        return take.time_begin, take.time_end
    return min((each.min_time for each in curves), default=0), max((each.max_time for each in curves), default=0)


def _row(transform: Any) -> tuple[float, ...]:
    return (*transform.translation, *transform.rotation, *transform.scale)


def _leave(complaint: str = "") -> NoReturn:
    """Without freeing the scene, which crashes ufbx 0.0.5."""
    print(complaint, end="", flush=True)
    os._exit(bool(complaint))


if __name__ == "__main__":
    sample(*map(Path, sys.argv[1:3]))
