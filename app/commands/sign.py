"""Commands that make signing: generate, join, and the vocabulary to make it from."""

from functools import reduce
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from signstudio.app.commands import options
from signstudio.app.commands.console import progress_bar
from signstudio.core.support.errors import InputError


def generate(
    output: options.Output,
    glosses: Annotated[
        list[str] | None, Argument(help="The sentence. [FILE] in it is a clip; , and . are pauses.")
    ] = None,
    from_file: Annotated[Path | None, Option("--from", help="A text file with one sentence a line.")] = None,
    model: options.Model = None,
    transitions: options.Transitions = None,
    omega: options.Omega = None,
    steps: options.Steps = None,
    seed: options.Seed = 0,
    frames: Annotated[int | None, Option(help="The clip's length.  [default: predicted]")] = None,
    lexicons: options.Lexicons = None,
    language: options.Language = None,
    gap: options.Gap = None,
    mirror: options.Mirror = False,
    edits: options.Edits = None,
    refiner: options.Refiner = "exact",
    gate_length: options.ModelGateLength = None,
    gate_angle: options.ModelGateAngle = None,
    limits: options.LimitTable = None,
    compare: options.Compare = False,
    view: options.View = "front",
    overwrite: options.Overwrite = False,
) -> None:
    """Sign a sentence of glosses."""
    from signstudio.app.commands.output import Destination
    from signstudio.app.commands.signer import Signer
    from signstudio.core.sentences.library import Library
    from signstudio.core.sentences.sentence import Sentence

    if bool(glosses) == bool(from_file):
        raise InputError("give either glosses or --from FILE")
    library = Library()
    settings = Sentence().changed(
        model=model, omega=omega, steps=steps, seed=seed, gap=gap, mirror=mirror, language=language
    )
    refinement = library.models.header(model).refinement(
        refiner, gate_length=gate_length, gate_angle=gate_angle, limits=limits
    )
    settings = settings.changed(transitions=transitions, frames=frames, refinement=refinement)
    signer = Signer(settings, tuple(lexicons or ()), tuple(edits or ()), library)
    clips = signer.sign_list(from_file) if from_file else signer.sign([" ".join(glosses or ())])
    Destination(output, overwrite, compare, view).write(clips, only="Generating" if from_file else "")


def join(
    files: Annotated[list[Path], Argument(help="Clips in any readable format, in order.")],
    output: options.Output,
    gap: options.Gap = None,
    trim: Annotated[
        bool, Option(help="Trim rest and move all onto the first clip's body, or take them as they are.")
    ] = True,
    mirror: options.Mirror = False,
    edits: options.Edits = None,
    model: options.Transitions = None,
    padding: Annotated[str, Option(help="The first guess at a gap: linear, harmonic, front, back or none.")] = "linear",
    seed: options.Seed = 0,
    refiner: options.Refiner = "exact",
    gate_length: options.GateLength = 1.0,
    gate_angle: options.GateAngle = 1.0,
    limits: options.LimitTable = None,
    fps: options.Fps = None,
    aspect: options.Aspect = None,
    layout: options.Layout = None,
    sides: options.Sides = None,
    hands: options.Hands = None,
    compare: options.Compare = False,
    view: options.View = "front",
    overwrite: options.Overwrite = False,
) -> None:
    """Join isolated signs into one sentence."""
    from signstudio.app.commands.edits import apply_edit
    from signstudio.app.commands.output import Destination
    from signstudio.app.commands.signer import rendered
    from signstudio.core.formats.hints import Hints
    from signstudio.core.refiner.refinement import Refinement
    from signstudio.core.sentences.library import Library
    from signstudio.core.sentences.sentence import Item, Sentence

    library, hints = Library(), Hints(**options.hints(fps, aspect, layout, sides, hands))
    sentence = Sentence().changed(transitions=model, gap=gap, trim=trim, mirror=mirror, padding=padding, seed=seed)
    sentence = sentence.changed(
        items=tuple(Item(kind="clip", label=file.stem, file=str(file), hints=hints) for file in files),
        refinement=Refinement.of(refiner, gate_length=gate_length, gate_angle=gate_angle, limits=limits),
    )
    sentence = reduce(apply_edit, edits or (), sentence)
    items, faults = list[Item](), []
    with progress_bar():
        for item in sentence.items:
            try:
                count = len(library.recordings.clips(item.file, item.hints))
                items += [
                    item.changed(index=index, trim=trim if item.trim is None else item.trim) for index in range(count)
                ]
            except InputError as error:
                faults.append(str(error))
    if faults:  # leaving a sign out would change what the sentence says
        raise InputError("\n".join(faults))
    Destination(output, overwrite, compare, view).write(rendered([sentence.changed(items=tuple(items))], library))


def vocabulary(
    model: options.Model = None, lexicons: options.Lexicons = None, language: options.Language = None
) -> None:
    """List the glosses that can be signed, one a line."""
    from signstudio.core.sentences.library import Library

    print("\n".join(Library().parser(model, lexicons or (), language).known()))
