"""The commands that lead from recordings to a model: prepare and train."""

from collections import Counter, deque
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from signstudio.app.commands import options
from signstudio.app.commands.console import counted, progress_bar, remark
from signstudio.core.support.progress import report


def prepare(
    sources: Annotated[
        list[Path], Argument(help="Folders of recordings, tables, lexicons, files of clips, or corpora to merge.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The corpus, an HDF5 file.")],
    seed: Annotated[int, Option(help="Decides which sittings are left out of training.")] = 0,
    language: Annotated[
        str | None, Option(help="The recordings' sign language, such as ase; mul keeps several.  [default: their own]")
    ] = None,
    glosses_from: Annotated[
        str | None, Option(help="With no table, what is named for its gloss: files, folders or top-folders.")
    ] = None,
    tier: options.Tier = None,
    fps: options.Fps = None,
    force_fps: options.ForceFps = None,
    aspect: options.Aspect = None,
    layout: options.Layout = None,
    person: options.Person = None,
    sides: options.Sides = None,
    hands: options.Hands = None,
    overwrite: options.Replace = False,
) -> None:
    """Clean recordings into a corpus, and split it."""
    from signstudio.core.corpus import prepare as corpus
    from signstudio.core.corpus.store import SPLITS

    options.check_free(output, overwrite)
    hints, remarks = options.hints(fps, aspect, layout, sides, hands, force_fps, person), list[str]()
    with progress_bar(("Preparing", "Tracking")):
        items, left_out = corpus.prepare(
            sources,
            output,
            seed=seed,
            language=language,
            glosses_from=glosses_from,
            tier=tier,
            remark=remarks.append,
            **hints,
        )
    for line in (*(f"Left out {error}" for error in left_out), *remarks):
        remark(line)
    splits, glosses = Counter(item.split for item in items), {gloss for item in items for gloss in item.glosses}
    sizes = ", ".join(f"{splits[split]} {split}" for split in SPLITS)
    held = f"{counted(len(items), 'recording')} of {counted(len(glosses), 'gloss', 'glosses')}"
    print(f"Wrote {held} to {output}: {sizes}")


def train(
    kind: Annotated[Literal["generator", "transitions", "recogniser"], Argument(help="The model to train.")],
    corpus: Annotated[Path, Argument(help="A file made by prepare.")],
    output: Annotated[Path, Option("--output", "-o", help="The run folder.")],
    preset: Annotated[str | None, Option(help="A preset's name, or a TOML file.  [default: starter]")] = None,
    steps: Annotated[int | None, Option(help="Steps in all.  [default: the preset's]")] = None,
    seed: Annotated[int | None, Option(help="[default: the preset's]")] = None,
    init: Annotated[str | None, Option(help="A generator to teach the corpus's signs to, or starter.")] = None,
    language: Annotated[
        str | None, Option(help="The corpus's sign language, such as ase. It picks the starter.  [default: its own]")
    ] = None,
    recogniser: Annotated[
        str | None, Option(help="Pick the best generator by this model's back-translation, or the starter's.")
    ] = None,
    with_dev: Annotated[
        bool, Option("--with-dev", help="Train on the dev split too, once settings are chosen.")
    ] = False,
    with_all: Annotated[bool, Option("--with-all", help="Train on every split; nothing is left to score on.")] = False,
    resume: Annotated[bool, Option("--resume", help="Go on from the run's last checkpoint.")] = False,
) -> None:
    """Train a model. Under torchrun, several GPUs or machines share the work."""
    from signstudio.core.corpus.language_codes import language_code
    from signstudio.core.corpus.store import SPLITS
    from signstudio.core.models.header import STARTER
    from signstudio.core.training import distributed, loop
    from signstudio.core.training.start import make_task

    if not language and STARTER in (init, recogniser):
        language = _language_of(corpus)
    language = language and language_code(language)
    splits = SPLITS if with_all else SPLITS[:2] if with_dev else None
    overrides = {"steps": steps, "seed": seed, "splits": splits, "init": init, "recogniser": recogniser}
    task = make_task(kind, corpus, preset, output if resume else None, language=language, **overrides)
    notes = list(task.remarks)
    if init and task.header.language and not (language or _language_of(corpus)):
        taken = f"The corpus states no language, so it is taken to be the model's, {task.header.language}."
        notes.append(f"{taken} If it is not, give --language, or the two will be mixed.")
    if not distributed.leads():  # under torchrun, one process speaks for all
        deque(loop.train(task, output, resume), maxlen=0)
        return
    for note in notes:
        remark(note)
    reached = total = task.preset.training.steps
    with progress_bar("Training"):
        for progress in loop.train(task, output, resume):
            report("Training", (reached := progress.step) / total)
            due = progress.step % max(total // loop.CHECKPOINTS, 1) == 0 or progress.dev_error is not None
            if due and progress.losses:
                dev = "" if progress.dev_error is None else f", dev error {progress.dev_error:.4f}"
                print(f"step {progress.step} of {total}: loss {sum(progress.losses.values()):.4f}{dev}", flush=True)
    if reached < total:
        print(f"Stopped at step {reached}; --resume goes on from there")
    else:
        print(f"The model is {output / 'best.safetensors'}")


def _language_of(path: Path) -> str | None:
    """That of its first recording. Training refuses any others."""
    from signstudio.core.corpus.store import Corpus

    with Corpus(path) as corpus:
        return corpus.clip(corpus.items[0]).language if corpus.items else None
