"""Runs writing commands in forked processes, in the current folder, and prints what went wrong."""

import json
import os
import random
import shutil
import signal
import sys
import time
from pathlib import Path

import av
import torch
from PIL import Image

from signstudio.app.cli import main
from signstudio.core import Generator, Library, MySigns, load

CONVERSIONS = [f"convert one.h5 -o out/one.{kind}" for kind in ("h5", "skels", "glb", "bvh", "csv", "zip", "vtt")]
PICTURES = [f"convert short.h5 --size 64x64 -o out/one.{kind}" for kind in ("png", "mp4")]
REPLACING = [
    "join one.h5 one.h5 -o out/joined.pose",
    "prepare takes -o out/corpus.h5",
    "evaluate one.h5 --predictions one.h5 --recogniser none -o out/report.json",
    *CONVERSIONS,
    *PICTURES,
    "convert short.h5 --avatar out/one.glb -o out/dressed.glb",
    "my-signs --add WAVE one.h5",
    "my-signs --export out/mine.zip",
]
TEACH = "train generator out/corpus.h5 --init starter --language ins --with-all -o out/taught"
COMMANDS = ["generate HELLO -o out/added.h5", *(f"{command} --overwrite" for command in REPLACING), TEACH]
OUT, NOBODY = Path("out"), 65534


def ended(command):
    try:
        main(command.split())
    except SystemExit as end:
        return end.code


def forked(work, *arguments):
    if not (child := os.fork()):
        try:
            work(*arguments)
        finally:
            sys.stderr.flush()
            os._exit(0)
    return child


def scratch_files():
    return {Path(folder, name) for folder, inner, files in os.walk(OUT) for name in inner + files if name[0] == "."}


def kill_while_it_writes(command):
    before, child = scratch_files(), forked(ended, command)
    while scratch_files() <= before:
        if os.waitpid(child, os.WNOHANG)[0]:
            return
        time.sleep(0.0005)
    time.sleep(rng.expovariate(200))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)


def check_whole(command):
    if command == TEACH:  # there is no older model to keep, but the run can be finished
        assert not ended(f"{command} --resume")
        assert "CAT" in Generator.load(OUT / "taught").vocabulary
        return
    if "--add" in command:
        assert len(MySigns().clip("WAVE")) == len(load("one.h5")[0])
        return
    path = Path(command.removesuffix(" --overwrite").split()[-1])
    match path.suffix:
        case ".json":
            assert json.loads(path.read_text("utf-8"))["rows"]
        case ".csv":
            assert len(path.read_text("utf-8").splitlines()) == 1 + len(load("one.h5")[0])
        case ".vtt":
            assert "-->" in path.read_text("utf-8")
        case ".png":
            Image.open(path).load()
        case ".mp4":
            with av.open(path) as movie:
                assert len(list(movie.decode(video=0))) == len(load("short.h5")[0])
        case ".zip":
            lexicon = Library().recordings.lexicon(str(path), None)
            assert [len(lexicon.clip(gloss)) > 0 for gloss in lexicon.glosses] == [True]
        case _:
            assert all(map(len, load(path)))


def refused(command):
    if os.geteuid() == 0:
        os.setuid(NOBODY)  # root may write anywhere
    print(ended(command), file=sys.stderr)


torch.set_num_threads(1)
os.environ["SIGNSTUDIO_SIGNS"] = "out/signs"
rng, kills = random.Random(0), int(sys.argv[1])
for command in COMMANDS:
    if "--size" in command:  # OpenGL's threads do not survive a fork, so only children draw
        os.waitpid(forked(ended, command), 0)
    else:
        assert not ended(command)
    for _ in range(kills):
        shutil.rmtree(OUT / "taught", ignore_errors=True)
        kill_while_it_writes(command)
        check_whole(command)
shutil.rmtree(OUT / "taught")
folders = [OUT, OUT / "signs/ins"]
for folder in folders:
    folder.chmod(0o555)
for command in COMMANDS:
    os.waitpid(forked(refused, command), 0)
for folder in folders:
    folder.chmod(0o755)
