import numpy as np

from signstudio.core import Generator, load, save
from signstudio.core.evaluation.metrics.reader import Reader
from signstudio.core.training.status import read_config
from tests.bodies import sign


def test_teaching_the_starter_adds_signs_and_leaves_the_old_exactly(cli, generator, tmp_path):
    for seed, gloss in enumerate(["NEW-A", "NEW-B"]):
        (tmp_path / "takes" / gloss).mkdir(parents=True)
        for take in range(2):
            save(tmp_path / "takes" / gloss / f"{take}.h5", sign(seed, 56 + take, both=bool(seed)))
    cli("prepare", "takes", "-o", "corpus.h5")
    cli("train", "generator", "corpus.h5", "-o", "run", "--init", "starter", "--steps", 25)
    taught, reader = Generator.load("run"), Reader((clip.glosses[0], clip.joints) for clip in load("corpus.h5"))
    assert taught.vocabulary == (*generator.vocabulary, "NEW-A", "NEW-B")
    assert [reader.read(taught.generate(gloss).joints) for gloss in ("NEW-A", "NEW-B")] == ["NEW-A", "NEW-B"]
    np.testing.assert_array_equal(taught.generate("HELLO TEACHER").joints, generator.generate("HELLO TEACHER").joints)
    assert set(generator.header.trained_on) < set(taught.header.trained_on)


def test_sentences_fine_tune_every_weight(cli, corpus, sentences, tmp_path):
    cli("train", "generator", corpus, "-o", "first", "--preset", corpus.with_name("generator.toml"), "--steps", 2)
    assert "fine-tune" in cli("train", "generator", sentences, "-o", "second", "--init", "first", fails=True)
    cli("train", "generator", sentences, "-o", "second", "--init", "first", "--steps", 2, "--preset", "fine-tune")
    first, second = (Generator.load(run).network for run in ("first", "second"))
    assert 0 < (first.read_pose.weight - second.read_pose.weight).abs().max() < 0.01
    assert not read_config(tmp_path / "second")["preset"]["objective"]["only_new"]
    assert "generators only" in cli("train", "transitions", corpus, "-o", "x", "--init", "first", fails=True)
