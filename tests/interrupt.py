"""Kills every writer in the middle of its writes, and checks that what it leaves is whole.

It runs in the current folder, and ends by printing what each command says of a folder that it may not write in.
"""

import json
import os
import random
import re
import shutil
import signal
import sys
import traceback
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import torch
from PIL import Image

from signstudio.app.cli import main
from signstudio.app.window.state.preferences import Preferences
from signstudio.core import Generator, Library, MySigns, Sentence, load, load_limits
from signstudio.core.body.limits import save_limits
from signstudio.core.formats.elan import read_spans
from signstudio.core.formats.webcam import Picture, write_video
from signstudio.core.projects.file import load_project, save_project
from signstudio.core.projects.project import Project
from signstudio.core.support.atomic import SCRATCH, write_bytes

STORED, OUT, NOBODY = Path(__file__).with_name("stored"), Path("out"), 65534
# Locks hold nothing, and a log's unfinished last line is not read.
MAY_BE_WRITTEN_IN_PLACE = re.compile(r"\.lock$|^\.filelock|\.jsonl$")
(ONE,), (SHORT,) = load("one.h5"), load("short.h5")
CACHED = bytes(range(256)) * 4096


class Writer(NamedTuple):
    name: str
    write: Callable[[], object]
    check: Callable[[], None]
    reset: Callable[[], object] = lambda: None
    draws: bool = False  # OpenGL's threads do not survive a fork, so only children draw


class Watch:
    """Sees each file that this process opens for writing, and can end the process soon after a scratch file is made."""

    def __init__(self):
        self.scratch_files, self.fatal, self.delay = 0, None, 0.0
        sys.addaudithook(self._hear)

    def _hear(self, event, arguments):
        if event != "open" or isinstance(arguments[0], int) or not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return
        path = Path(os.fsdecode(arguments[0]))
        if OUT.name not in path.parts or path.is_dir() or MAY_BE_WRITTEN_IN_PLACE.search(path.name):
            return
        assert SCRATCH in str(path), f"{path} is written in place"
        if arguments[2] & os.O_EXCL:
            self.scratch_files += 1
            if self.scratch_files == self.fatal:
                die_in(self.delay)


def die_in(seconds):
    """Nothing handles this signal, so it ends the process as kill -9 would."""
    signal.setitimer(signal.ITIMER_REAL, seconds)


def forked(work, *arguments):
    """Do the work in a child. It may be killed, but not fail."""
    if not (child := os.fork()):
        try:
            work(*arguments)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        sys.stderr.flush()
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (0, -signal.SIGALRM)


def complaint(line):
    try:
        main(line.split())
    except SystemExit as end:
        return end.code


def run(line):
    assert not (said := complaint(line)), said


def check_file(path):
    match path.suffix:
        case ".json":
            assert json.loads(path.read_text("utf-8"))["rows"]
        case ".html":
            assert path.read_text("utf-8").rstrip().endswith("</html>")
        case ".csv":
            assert len(path.read_text("utf-8").splitlines()) == 1 + len(ONE)
        case ".vtt" | ".srt":
            assert "-->" in path.read_text("utf-8")
        case ".eaf":
            assert [span.label for span in read_spans(path, ONE)] == ["WAVE"]
        case ".png" | ".gif":
            with Image.open(path) as picture:
                picture.seek(picture.n_frames - 1)
                picture.load()
        case ".mp4" | ".webm":
            with av.open(path) as movie:
                assert len(list(movie.decode(video=0))) == len(SHORT)
        case ".toml":
            assert load_limits(path).low == load_limits("anatomical").low
        case ".cache":
            assert path.read_bytes() == CACHED
        case ".signstudio":
            assert load_project(path, Library(), Path("unpacked")).project.text == "CAT"
            for model in path.with_suffix(".models").glob("[!.]*"):
                assert model.read_bytes() == Path(PROJECT.sentence.model).read_bytes()
        case ".zip" | "":
            if path.suffix or path.exists():  # a folder is only ever written anew
                lexicon = Library().recordings.lexicon(str(path), None)
                assert [len(lexicon.clip(gloss)) > 0 for gloss in lexicon.glosses] == [True]
        case _:
            assert all(map(len, load(path)))


def check_my_signs():
    mine = MySigns()
    assert [len(mine.clip(gloss)) for gloss in mine.glosses()] == [len(ONE)]


def check_removal():
    if MySigns().glosses():
        check_my_signs()


def keep_only_wave():
    mine = MySigns()
    if "HAIL" in mine.glosses():
        mine.remove("HAIL")
    mine.save("WAVE", ONE)


def check_run(line, folder):
    """There may be no older model to keep, but the run can be finished."""
    run(line if "--resume" in line else f"{line} --resume")
    assert "CAT" in Generator.load(folder).vocabulary


def without(folder):
    return partial(shutil.rmtree, folder, ignore_errors=True)


def restart_run():
    without(OUT / "run")()
    shutil.copytree(STORED / "run-3", "run")
    Path("run").rename(OUT / "run")


def film(path):
    frame = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), "rgb24")
    write_video(path, (Picture(number / 25, frame) for number in range(len(SHORT))))


def keep_project(path, beside=False):
    save_project(path, PROJECT, Library(), None, beside=beside)


def command(line, check=None, **more):
    """Unless it has another `check`, its last word is the file that it writes."""
    path = Path(line.removesuffix(" --overwrite").split()[-1])
    return Writer(line, partial(run, line), check or partial(check_file, path), draws="--size" in line, **more)


def function(write, name, **more):
    return Writer(name, partial(write, OUT / name), partial(check_file, OUT / name), **more)


PROJECT = Project(text="CAT", sentence=Sentence(model=str(STORED / "generator-1.safetensors")))
EVALUATE = "evaluate one.h5 --predictions one.h5 --recogniser none"
TEACH = "train generator out/corpus.h5 --init starter --language ins --with-all -o out/taught"
RESUME = f"train generator {STORED / 'corpus-1.h5'} --resume --steps 4 -o out/run"
REPLACING = [
    "join one.h5 one.h5 -o out/joined.pose",
    "prepare takes -o out/corpus.h5",
    *(f"{EVALUATE} -o out/report.{kind}" for kind in ("json", "html")),
    *(f"convert one.h5 -o out/one.{kind}" for kind in ("h5", "skels", "glb", "bvh", "csv", "zip", "vtt", "srt", "eaf")),
    *(f"convert short.h5 --size 64x64 -o out/one.{kind}" for kind in ("png", "gif", "mp4", "webm")),
    "convert short.h5 --avatar out/one.glb -o out/dressed.glb",
]
COMMANDS = [
    command("generate HELLO -o out/added.h5"),
    *(command(f"{line} --overwrite") for line in REPLACING),
    command("my-signs --add WAVE one.h5 --overwrite", check_my_signs),
    command("my-signs --export out/mine.zip --overwrite"),
    command("my-signs --export out/mine", reset=without(OUT / "mine")),
    command("my-signs --rename WAVE HAIL", check_my_signs, reset=keep_only_wave),
    command("my-signs --remove WAVE", check_removal, reset=keep_only_wave),
    command(TEACH, partial(check_run, TEACH, OUT / "taught"), reset=without(OUT / "taught")),
]
OTHERS = [
    command(RESUME, partial(check_run, RESUME, OUT / "run"), reset=restart_run),
    function(keep_project, "saved.signstudio"),
    function(partial(keep_project, beside=True), "autosaved.signstudio", reset=without(OUT / "autosaved.models")),
    function(film, "filmed.mp4"),
    function(lambda path: save_limits(path, load_limits("anatomical")), "limits.toml"),
    function(lambda path: write_bytes(path, CACHED), "any.cache"),  # as the human and tracked landmarks are
]


def write_whole(writer):
    watch.scratch_files = 0
    writer.write()
    assert watch.scratch_files, f"{writer.name} made no scratch file"


def write_until_killed(writer, scratch_file, delay):
    watch.scratch_files, watch.fatal, watch.delay = 0, scratch_file, delay
    writer.write()


def some_delay():
    """Some writes take under a millisecond, and some a tenth of a second."""
    return 10 ** rng.uniform(-4, -1)


def interrupt(writer, kills):
    """Each kill comes soon after one of the writer's scratch files is made."""
    writer.reset()
    if writer.draws:
        forked(write_whole, writer)
    else:
        write_whole(writer)
    scratch_files = 1 if writer.draws else watch.scratch_files
    for _ in range(kills):
        writer.reset()
        forked(write_until_killed, writer, rng.randint(1, scratch_files), some_delay())
        writer.check()


def set_preferences_until_killed(delay):
    """Qt writes them, out of the watch's sight."""
    preferences = Preferences(OUT)
    die_in(delay)
    for number in count():
        preferences.set("changing", str(number))


def be_refused(line):
    if os.geteuid() == 0:
        os.setuid(NOBODY)  # root may write anywhere
    print(f"{line} -> {complaint(line)}", file=sys.stderr)


torch.set_num_threads(1)
os.environ["SIGNSTUDIO_SIGNS"] = "out/signs"
rng, watch, kills = random.Random(0), Watch(), int(sys.argv[1])
for each in COMMANDS + OTHERS:
    interrupt(each, kills)
Preferences(OUT).set("kept", "yes")
for _ in range(kills):
    forked(set_preferences_until_killed, some_delay())
    assert Preferences(OUT).get("kept", "") == "yes"

for each in COMMANDS:
    each.reset()
folders = [OUT, OUT / "signs/ins"]
for folder in folders:
    folder.chmod(0o555)
for each in COMMANDS:
    forked(be_refused, each.name)
for folder in folders:
    folder.chmod(0o755)
