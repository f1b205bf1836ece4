"""Runs writing commands in forked processes, in the current folder, and prints what went wrong."""

import json
import os
import random
import signal
import sys
import time
from pathlib import Path

import torch
from PIL import Image

from signstudio.app.cli import main
from signstudio.core import load

COMMANDS = [
    ["generate", "HELLO", "-o", "out/added.h5"],
    ["join", "one.h5", "one.h5", "-o", "out/joined.pose", "--overwrite"],
    ["prepare", "takes", "-o", "out/corpus.h5", "--overwrite"],
    ["evaluate", "one.h5", "--predictions", "one.h5", "--recogniser", "none", "-o", "out/report.json", "--overwrite"],
    *(["convert", "one.h5", "-o", f"out/one.{kind}", "--overwrite"] for kind in ("h5", "skels", "glb", "bvh")),
    *(["convert", "one.h5", "-o", f"out/one.{kind}", "--overwrite"] for kind in ("csv", "png")),
]
NOBODY = 65534


def ended(arguments):
    try:
        main(arguments)
    except SystemExit as end:
        return end.code


def forked(work):
    if not (child := os.fork()):
        try:
            work()
        finally:
            sys.stderr.flush()
            os._exit(0)
    return child


def check_whole(path):
    match path.suffix:
        case ".json":
            assert json.loads(path.read_text("utf-8"))["rows"]
        case ".csv":
            assert len(path.read_text("utf-8").splitlines()) == 1 + len(load("one.h5")[0])
        case ".png":
            Image.open(path).load()
        case _:
            assert all(map(len, load(path)))


def refused(arguments):
    if os.geteuid() == 0:
        os.setuid(NOBODY)  # root may write anywhere
    print(ended(arguments), file=sys.stderr)


torch.set_num_threads(1)
rng, kills = random.Random(0), int(sys.argv[1])
for arguments in COMMANDS:
    assert not ended(arguments)
    for _ in range(kills):
        before, done = set(Path("out").iterdir()), False
        child = forked(lambda arguments=arguments: ended(arguments))
        while set(Path("out").iterdir()) == before and not (done := os.waitpid(child, os.WNOHANG)[0]):
            pass  # until it starts to write
        if not done:
            time.sleep(rng.expovariate(200))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        check_whole(Path(arguments[arguments.index("-o") + 1]))
Path("out").chmod(0o555)
for arguments in COMMANDS:
    os.waitpid(forked(lambda arguments=arguments: refused(arguments)), 0)
Path("out").chmod(0o755)
