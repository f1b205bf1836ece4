"""Reproduce PIDiffSign's tables on any corpus. Run it again to go on from where it stopped."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from signstudio.core import evaluate
from signstudio.core.evaluation.report import FROZEN, REAL, SHUFFLED, SYSTEM, figure
from signstudio.core.training.loop import train
from signstudio.core.training.start import make_task, read_preset

TERMS = ("alignment", "angular", "anthropometric", "kinematic", "finger", "finger_motion")
COLUMNS = ("fastdtw", "mpjpe", "mpjae", "fid", "text_bleu4", "wer", "wrist_motion", "broken", "drift")
FULL: dict[str, Any] = {}
NO_PHYSICS = {"objective": dict.fromkeys(TERMS, 0)}
Row = tuple[str, dict[str, Any], dict[str, Any]]  # its label, its changes to the preset, and to sampling


def tables(preset: Any) -> dict[str, list[Row]]:
    return {
        "baseline": [("PIDiffSign", FULL, {}), ("no physics", NO_PHYSICS, {})],
        "ablation": [
            ("full", FULL, {}),
            ("full, another training seed", {"training": {"seed": preset.training.seed + 1}}, {}),
            *((f"no {term}", {"objective": {term: 0}}, {}) for term in TERMS),
            ("no physics", NO_PHYSICS, {}),
            ("full, lengths in decimetres", {"objective": {"unit": 0.1}}, {}),
        ],
        "omega": [(f"ω = {omega}", FULL, {"omega": omega}) for omega in (1.0, 1.5, 2.0, 2.5, 3.0)],
        "refiner": [(f"refiner {name}", FULL, {"refiner": name}) for name in ("off", "paper", "exact")],
        "steps": [(f"{steps} steps", FULL, {"steps": steps}) for steps in (1, 2, 4, 10, 50)],
        "head": [("coordinates", FULL, {}), ("bone directions", {"model": {"head": "directions"}}, {})],
        "conditioning": [
            ("keyframes", {} if preset.model.keyframes else {"model": {"keyframes": 10}}, {}),
            ("cross-attention alone", {"model": {"keyframes": 0}} if preset.model.keyframes else {}, {}),
        ],
        "sensitivity": [("full", FULL, {})]
        + [
            (f"{term} × {factor}", {"objective": {term: getattr(preset.objective, term) * factor}}, {})
            for term in TERMS[:-1]
            for factor in (0.5, 1.5)
        ],
    }


def named(settings: dict[str, Any]) -> str:
    return "_".join(named(v) if isinstance(v, dict) else f"{name}-{v}" for name, v in settings.items()) or "default"


def scored(arguments: argparse.Namespace, preset: Any, row: Row) -> dict[str, Any]:
    _, changes, sampling = row
    run = arguments.output / named(changes)
    saved = run / f"{arguments.split}_{arguments.pick}_{named(sampling)}.json"
    if not saved.exists():
        changed = preset.changed(**{part: getattr(preset, part).changed(**to) for part, to in changes.items()})
        for _ in train(make_task("generator", arguments.corpus, changed, steps=arguments.steps), run, resume=True):
            pass
        model = run / f"{arguments.pick}.safetensors"
        options = {"split": arguments.split, "recogniser": arguments.recogniser, "true_lengths": True}
        evaluate(arguments.corpus, model, limits="paper", **options, **sampling).save(saved)
    return json.loads(saved.read_text(encoding="utf-8"))


def lines(title: str, reports: dict[str, dict[str, Any]], baselines: bool) -> Iterator[str]:
    first = next(iter(reports.values()))
    columns = {name: first["metrics"][name] for name in COLUMNS if name in first["metrics"]}
    rows = {label: report["rows"][SYSTEM] for label, report in reports.items()}
    rows |= {label: first["rows"][label] for label in (REAL, FROZEN, SHUFFLED) if baselines and label in first["rows"]}
    yield f"\n| {title} | " + " | ".join(f"{each['label']}, {each['unit']}" for each in columns.values()) + " |"
    yield "|---" * (1 + len(columns)) + "|"
    for label, row in rows.items():
        yield f"| {label} | " + " | ".join(figure(row[name]["value"]) if name in row else "" for name in columns) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("tables", nargs="*", help="by default all; docs/evaluation.md lists them")
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/tables"))
    parser.add_argument("--preset", default="paper")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--pick", choices=["best", "latest"], default="best")
    parser.add_argument("--recogniser", help="a back-translator trained on this corpus")
    arguments = parser.parse_intermixed_args()
    preset = read_preset("generator", arguments.preset)
    every = tables(preset)
    if unknown := set(arguments.tables) - set(every):
        parser.error(f"there is no table called {', '.join(unknown)}")
    for title in arguments.tables or every:
        reports = {row[0]: scored(arguments, preset, row) for row in every[title]}
        print("\n".join(lines(title, reports, baselines=title == "baseline")), flush=True)


if __name__ == "__main__":
    main()
