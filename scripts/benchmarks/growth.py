"""Time and peak memory of each command, at a usual size and at ten times that. Both include starting up."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmarks import made_up
from benchmarks.clock import command, row

from signstudio.core import save

Words = tuple[object, ...]
SIGNS = 200
TRAINED = {"generator": "paper-small", "transitions": "starter", "recogniser": "starter"}


def run(folder: Path, given: Namespace) -> None:
    out = "-o", folder / "out.h5", "--overwrite"

    def listed(sentences: int) -> Words:
        (folder / "lines.txt").write_text("\n".join(made_up.lines(sentences, 3)), encoding="utf-8")
        return "generate", "--from", folder / "lines.txt", *out

    def refined(minutes: int) -> Words:
        save(folder / "long.h5", made_up.signing(minutes * made_up.MINUTE), overwrite=True)
        return "convert", folder / "long.h5", "--refiner", "exact", *out

    def looked_up(name: str, signs: int) -> Words:
        words = (f"SIGN{number}" for number in range(20))
        return "generate", *words, "--lexicon", made_up.lexicon(folder / f"{signs}{name}", signs), *out

    def prepared(takes: int) -> Words:
        return "prepare", made_up.lexicon(folder / f"takes{takes}", takes), *out

    def scored(sentences: int) -> Words:
        clips = made_up.starter().sample(made_up.lines(sentences, 3), frames=120)
        save(real := folder / "real.h5", (replace(c, name=str(n)) for n, c in enumerate(clips)), overwrite=True)
        return "evaluate", real, "--predictions", real

    _grown("`generate`, {} glosses", 100, lambda signs: ("generate", *made_up.lines(1, signs), *out))
    _grown("`generate --from`, {} sentences", 300, listed)
    _grown("`convert` and refine {} minutes", 10, refined)
    _grown("20 signs from a folder of {}", 3000, lambda signs: looked_up("", signs))
    _grown("20 signs from a zip of {}", 3000, lambda signs: looked_up(".zip", signs))
    _grown("`prepare` {} takes", 1000, prepared)
    _grown("`evaluate` {} sentences, with the recogniser", 200, scored)
    _dictionary_rows(folder)
    corpora = {
        size: made_up.corpus(folder / f"{size}.h5", size) for size in (made_up.SENTENCES, 10 * made_up.SENTENCES)
    }
    for kind, preset in TRAINED.items():

        def trained(size: int, kind: str = kind, preset: str = preset) -> Words:
            return "train", kind, corpora[size], "-o", folder / f"{kind}{size}", "--preset", preset, "--steps", 100

        _grown(f"`train {kind}`, 100 steps on {{}} sentences", made_up.SENTENCES, trained)


def _dictionary_rows(folder: Path) -> None:
    corpora = {signs: made_up.dictionary(folder / f"signs{signs}.h5", signs) for signs in (SIGNS, 10 * SIGNS)}

    def trained(kind: str, run: str, *options: object) -> Callable[[int], Words]:
        return lambda signs: ("train", kind, corpora[signs], "-o", folder / f"{kind}-{run}{signs}", *options)

    def scored(signs: int) -> Words:
        models = (
            "--model",
            folder / f"generator-taught{signs}",
            "--recogniser",
            folder / f"recogniser-dictionary{signs}",
        )
        return "evaluate", corpora[signs], *models

    _grown("teach {} signs", SIGNS, trained("generator", "taught", "--init", "starter"))
    for kind, preset in (("generator", "dictionary"), ("generator", "starter"), ("recogniser", "dictionary")):
        name = f"`train {kind} --preset {preset}`, 100 steps on {{}} signs"
        _grown(name, SIGNS, trained(kind, preset, "--preset", preset, "--steps", 100))
    _grown("`evaluate --model` on {} signs, with the recogniser", SIGNS, scored)


def _grown(name: str, usual: int, words: Callable[[int], Words]) -> None:
    row(name.format(f"{usual:,}"), *(str(command(*words(size))) for size in (usual, 10 * usual)))
