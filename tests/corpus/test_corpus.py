"""Sentence corpora from tables, split files and ELAN's timings."""

from dataclasses import replace

import numpy as np
import pympi
import pytest
import torch

from signstudio.core import InputError, Span, load, save
from signstudio.core.corpus.prepare import prepare
from signstudio.core.corpus.split import split_by_group
from tests.bodies import DATA, SAMPLES, as_mediapipe, needs_data, sign

OURS = 'path,glosses,text\nclips/a.npy,"YOU FREE, TODAY",are you free\nclips/b.npy,你好 loc-NORD,hello\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "clips").mkdir(parents=True)
    for seed, name in enumerate("ab"):
        np.save(tmp_path / "in" / "clips" / f"{name}.npy", as_mediapipe(sign(seed).joints))
    return tmp_path / "in"


def prepared(folder):
    items, refused = prepare([folder], folder.parent / "corpus.h5")
    return load(folder.parent / "corpus.h5"), items, [str(error) for error in refused]


def annotate(path, tiers):
    file = pympi.Eaf()
    for name, annotations in tiers.items():
        file.add_tier(name)
        for annotation in annotations:
            file.add_annotation(name, *annotation)
    file.to_file(str(path))


@pytest.mark.parametrize(
    "table",
    [
        OURS,
        "\ufeffMy corpus\r\n\r\nFile;Gloss;Text\r\n;;\r\n"
        "clips\\a.npy;YOU  FREE, TODAY;are you free\r\nb;你好 loc-NORD;hello",
    ],
)
def test_a_table_labels_sentences(folder, table):
    (folder / "index.csv").write_text(table, encoding="utf-8", newline="")
    (folder / "signers.csv").write_text("name,age\nA,3")
    clips, _, refused = prepared(folder)
    assert [(clip.glosses, clip.text, clip.spans) for clip in clips] == [
        (("YOU", "FREE", "TODAY"), "are you free", ()),
        (("你好", "loc-NORD"), "hello", ()),
    ]
    assert not refused


def test_phoenix_tables_name_clips_and_splits(folder):
    for split, name in (("train", "a"), ("dev", "b")):
        rows = f"name|video|start|end|speaker|orth|translation\n{name}|*.png|-1|-1|Signer08|DRUCK TIEF|nächst, so\n"
        (folder / f"PHOENIX-2014-T.{split}.corpus.csv").write_text(rows, encoding="utf-8")
    clips, items, _ = prepared(folder)
    assert {item.id: (item.split, item.split_by, item.frames) for item in items} == {
        "a": ("train", "given", 60),
        "b": ("dev", "given", 60),
    }
    assert clips[0].text == "nächst, so"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("path,meaning\nclips/a.npy,A", "no header with a column called glosses"),
        ("path,glosses\n../a.npy,A", "leads outside"),
        ("path,glosses,split\nclips/a.npy,A,holdout", "line 2: the split is"),
        ("path,glosses\nclips/a.npy,A, B", "line 2 has more cells"),
        ("path,glosses", "lists no recordings"),
    ],
)
def test_a_bad_table_is_refused(folder, table, message):
    (folder / "index.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        prepared(folder)
    assert not (folder.parent / "corpus.h5").exists()


def test_missing_and_unlabelled_recordings_are_listed(folder):
    (folder / "index.csv").write_text("path,glosses\nclips/a.npy,A B\nclips/b.npy,\nclips/c.npy,C D")
    clips, _, refused = prepared(folder)
    assert len(clips) == 1
    assert "b.npy: the table gives it no glosses" in refused[0]
    assert "c.npy: No such file" in refused[1]


def test_elan_files_give_timings(folder):
    (folder / "index.csv").write_text(OURS, encoding="utf-8")
    right, left = [(400, 800, "YOU"), (920, 1200, "FREE")], [(1000, 1280, "FREE"), (1400, 2000, "TODAY")]
    annotate(folder / "clips" / "a.eaf", {"RH gloss": right, "LH gloss": left, "English": [(0, 2000, "free?")]})
    annotate(folder / "clips" / "b.eaf", {"Gloss": [(0, 400, "OTHER")]})
    (clip,), _, (refused,) = prepared(folder)
    assert clip.spans == (Span("YOU", 10, 20), Span("FREE", 23, 32), Span("TODAY", 35, 50))
    assert "b.eaf: none of its tiers (Gloss) has the glosses 你好 loc-NORD" in refused


def test_split_files_keep_their_splits(tmp_path):
    (folder := tmp_path / "in").mkdir()
    clips = [replace(sign(seed), name=f"n{seed}", glosses=("A", "B"), text="a b") for seed in range(3)]
    save(folder / "phoenix.train.skels", clips[:2])
    poses = torch.zeros(60, 178, 3)
    poses[:, :50] = torch.from_numpy(clips[2].joints[:, np.r_[2:8, 1, 1, 29:50, 8:29]])
    poses[:, 50:] = torch.from_numpy(clips[2].joints[:, :1])
    torch.save({"n2": {"gloss": "B A", "text": "b a", "poses_3d": poses}}, folder / "test.pt")
    assert [(item.id, item.glosses, item.split) for item in prepared(folder)[1]] == [
        ("n0", ("A", "B"), "train"),
        ("n1", ("A", "B"), "train"),
        ("n2", ("B", "A"), "test"),
    ]


def test_signers_and_unrepeated_sentences_are_split_whole():
    takes = [(f"SENTENCE {number % 7}", f"signer {number % 5}") for number in range(35)]
    by_signer = {(group, split) for (_, group), split in zip(takes, split_by_group(takes, 0), strict=True)}
    assert sorted(split for _, split in by_signer) == ["dev", "test", "train", "train", "train"]
    once = split_by_group([(f"SENTENCE {number}", str(number)) for number in range(100)], 0)
    assert [once.count(split) for split in ("train", "dev", "test")] == [80, 10, 10]


@needs_data
def test_the_phoenix_sample_takes_its_glosses_from_the_real_table(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name in ("dev.skels", "dev.files", "PHOENIX-2014-T.dev.corpus.csv"):
        (folder / name).symlink_to(SAMPLES / "phoenix14t" / name)
    lines = (DATA / "samples" / "phoenix14t" / "dev.gloss").read_text().splitlines()
    assert [" ".join(clip.glosses) for clip in prepared(folder)[0]] == lines
