"""Sign-D2C's two ablations, masking ratio and padding, under both of its protocols. It resumes where it stopped."""

import argparse
from pathlib import Path

from signstudio.core.evaluation.gaps import compare_gaps
from signstudio.core.evaluation.references import read_references
from signstudio.core.evaluation.report import SYSTEM
from signstudio.core.models.transitions.inbetweener import Inbetweener
from signstudio.core.models.transitions.padding import PADDINGS
from signstudio.core.training.loop import train
from signstudio.core.training.start import make_task, read_preset

RATIOS, CHOSEN_RATIO = (0.1, 0.3, 0.5), 0.3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/transition-ablations"))
    parser.add_argument("--preset", default="paper-small")
    parser.add_argument("--split", default="dev")
    arguments = parser.parse_args()
    preset, models = read_preset("transitions", arguments.preset), {}
    for ratio in RATIOS:
        run, changed = arguments.output / f"ratio-{ratio}", preset.objective.changed(mask_ratio=ratio)
        list(train(make_task("transitions", arguments.corpus, preset.changed(objective=changed)), run, resume=True))
        models[ratio] = Inbetweener.load(run)

    clips = read_references(arguments.corpus, arguments.split)
    cases = [(ratio, PADDINGS[0]) for ratio in RATIOS] + [(CHOSEN_RATIO, padding) for padding in PADDINGS[1:]]
    reports = {
        f"r = {ratio}, {padding} padding": compare_gaps(models[ratio], clips, padding) for ratio, padding in cases
    }
    first = next(iter(reports.values()))
    metrics = [name for name in first.metrics if name.startswith(("dtw", "wrists", "fingers"))]
    rows = {name: first.rows[name] for name in ("linear interpolation", "cubic spline")}
    print("| |", " | ".join(metrics), "|\n" + "|---" * 7 + "|")
    for name, row in (rows | {name: report.rows[SYSTEM] for name, report in reports.items()}).items():
        centimetres = (row[metric].value / 10 for metric in metrics)
        print(f"| {name} |", " | ".join(f"{value:.2f}" for value in centimetres), "|")


if __name__ == "__main__":
    main()
