import json
from itertools import islice

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from signstudio.core import Generator, InputError, Joiner, load
from signstudio.core.evaluation.metrics.reader import Reader
from signstudio.core.training.loop import train
from signstudio.core.training.start import make_task
from signstudio.core.training.transitions.sign_d2c_task import random_masks
from tests.bodies import sign
from tests.training.conftest import PRESETS, task


def test_a_generator_learns_its_signs_through_the_command_line(cli, corpus, tmp_path):
    printed = cli(
        "train", "generator", corpus, "-o", "run", "--preset", corpus.with_name("generator.toml"), "--steps", 300
    )
    assert "step 300 of 300" in printed
    log = [json.loads(line) for line in (tmp_path / "run" / "metrics.jsonl").read_text().splitlines()]
    errors = [row["dev_error"] for row in log if row["dev_error"]]
    assert errors[-1] < 0.6 * errors[0]
    assert cli("vocabulary", "--model", "run").split() == ["CAT", "DOG", "SUN"]
    generator, reader = Generator.load("run"), Reader((clip.glosses[0], clip.joints) for clip in load(corpus))
    assert [reader.read(generator.generate(gloss).joints) for gloss in ("CAT", "DOG", "SUN")] == ["CAT", "DOG", "SUN"]
    assert "not empty" in cli("train", "generator", corpus, "-o", "run", fails=True)
    assert "step 310 of 310" in cli("train", "generator", corpus, "-o", "run", "--resume", "--steps", 310)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_resumed_run_ends_where_an_unbroken_one_does(corpus, tmp_path, preset):
    list(train(task(corpus, preset, steps=20), tmp_path / "whole"))
    for stop in (3, 9, 20):
        list(islice(train(task(corpus, preset, steps=20), tmp_path / "broken", resume=True), stop))
    whole, broken = (load_file(tmp_path / run / "checkpoint.safetensors") for run in ("whole", "broken"))
    assert all(torch.equal(whole[name], broken[name]) for name in whole)
    assert (tmp_path / "whole" / "metrics.jsonl").read_text() == (tmp_path / "broken" / "metrics.jsonl").read_text()
    with pytest.raises(InputError, match="other settings"):
        next(train(task(corpus, preset, steps=20, seed=1), tmp_path / "broken", resume=True))


@pytest.mark.parametrize("preset", ["arms", "sign-d2c"])
def test_the_pose_coders_are_trained_first_and_then_frozen(corpus, tmp_path, preset):
    job = task(corpus, preset, steps=100)

    def weights(part):
        return torch.cat([weight.detach().flatten() for weight in getattr(job.network, part).parameters()])

    steps, fresh = train(job, tmp_path), weights("write_latent")
    first_stage = [progress.losses["reconstruction"] for progress in islice(steps, 30)]
    assert np.mean(first_stage[-8:]) < np.mean(first_stage[:8])
    assert torch.equal(weights("write_latent"), fresh)
    coders = weights("pose_encoder"), weights("pose_decoder")
    assert all("latent" in progress.losses for progress in steps)
    assert torch.equal(weights("pose_encoder"), coders[0])
    assert torch.equal(weights("pose_decoder"), coders[1])
    assert not torch.equal(weights("write_latent"), fresh)
    assert len(Joiner.load(tmp_path).join([sign(1), sign(2)], gap=5, trim=False, padding="harmonic")) == 125


def test_masks_hide_their_ratio_in_blocks_or_scattered():
    hidden = random_masks(100, 40, 0.3, np.random.default_rng(0))
    assert (hidden.sum(axis=1) == 12).all()
    assert not hidden[:, [0, -1]].any()
    assert 30 < (np.diff(hidden).sum(axis=1) == 2).sum() < 70


def test_the_paper_preset_has_the_papers_structure(corpus):
    network = make_task("transitions", corpus, "paper").network
    assert [len(part.blocks) for part in (network.pose_encoder, network.denoiser, network.pose_decoder)] == [2, 2, 3]
    assert network.config.width == 512


def test_a_misspelt_setting_is_refused(corpus, tmp_path):
    (tmp_path / "bad.toml").write_text("[model]\nwidht = 64")
    with pytest.raises(InputError, match=r"bad\.toml: model\.widht"):
        make_task("generator", corpus, str(tmp_path / "bad.toml"))
