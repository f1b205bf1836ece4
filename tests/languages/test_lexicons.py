import json
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pytest

from signstudio.core import InputError, Lexicon, save
from signstudio.core.languages.lexicons.lexicon import is_lexicon
from signstudio.core.languages.lexicons.names import from_names
from tests.bodies import as_mediapipe, sign, write_lexicon, write_takes

INDEX = """path,spoken_language,signed_language,start,end,words,glosses,priority
clips/long.npy,en,ase,0,0,cat,CAT,1
clips/long.npy,en,ase,400,2000,kitten,Cat,0
clips/long.npy,en,ase,0,2.16,ice cream,,
"""


@pytest.fixture
def folder(tmp_path):
    return write_lexicon(tmp_path / "my signs")


def indexed(tmp_path, text):
    (tmp_path / "clips").mkdir(exist_ok=True)
    np.save(tmp_path / "clips" / "long.npy", as_mediapipe(sign(frames=100).joints))
    (tmp_path / "index.csv").write_text(text, encoding="utf-8", newline="")
    return tmp_path / "index.csv"


def test_a_zip_is_the_folder_that_it_holds(folder, tmp_path):
    with zipfile.ZipFile(tmp_path / "signs.zip", "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"signs/{file.name}")
        archive.writestr("__MACOSX/signs/._cat.npy", "junk")
    zipped, plain = Lexicon(tmp_path / "signs.zip"), Lexicon(folder)
    assert zipped.glosses == plain.glosses
    assert np.array_equal(zipped.clip("CAT").joints, plain.clip("cat").joints)


def test_folders_of_numbered_takes_are_named_for_their_gloss(tmp_path):
    assert Lexicon(write_takes(tmp_path)).glosses == ("CAT", "DOG", "SUN")


def test_clips_are_read_only_when_needed(folder):
    (folder / "broken.pose").write_bytes(b"junk")
    lexicon = Lexicon(folder)
    assert len(lexicon.clip("cat")) == 60
    with pytest.raises(InputError, match=r"broken\.pose"):
        lexicon.clip("broken")


@pytest.mark.parametrize(
    "text",
    [
        INDEX,
        "\ufeff" + INDEX.replace("\n", "\r\n"),
        INDEX.replace(",", ";").replace("2.16", "2,16"),
        INDEX.replace(",", "\t").replace("clips/", "clips\\"),
        "My lexicon\n\n" + INDEX.replace("path,", " Path ,").replace("glosses", "Gloss") + ",,,,,,,\n\n",
        INDEX.replace("2000", '"2,000"').replace("0,0,cat", "NA,NA,cat") + "Total,,,400,2002\n",
    ],
    ids=["clean", "windows", "semicolons", "tabs", "title and empty rows", "thousands and a total"],
)
def test_an_index_gives_times_and_priorities(tmp_path, text):
    lexicon = Lexicon(indexed(tmp_path, text))
    assert {gloss: len(lexicon.clip(gloss)) for gloss in lexicon.glosses} == {"Cat": 40, "ice-cream": 54, "kitten": 40}


def test_an_index_may_be_only_paths(tmp_path):
    assert Lexicon(indexed(tmp_path, "path\nclips/long.npy\n").parent).glosses == ("long",)


def test_several_languages_need_a_choice(tmp_path):
    index = indexed(tmp_path, INDEX + "clips/long.npy,de,gsg,0,0,Katze,KATZE,0\n")
    with pytest.raises(InputError, match="ase, gsg"):
        Lexicon(index)
    assert Lexicon(index, "GSG").glosses == ("KATZE",)


@pytest.mark.parametrize("path", ["../secret.npy", "/tmp/secret.npy", "C:\\secret.npy", "clips/../../secret.npy"])
def test_paths_may_not_leave_the_lexicon(tmp_path, path):
    with pytest.raises(InputError, match=r"index\.csv: line 2: .*outside"):
        Lexicon(indexed(tmp_path, f"path,glosses\n{path},X\n"))
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive:
        archive.writestr(path, "junk")
    with pytest.raises(InputError, match=r"bad\.zip: .*outside"):
        Lexicon(tmp_path / "bad.zip")


def zipped(folder):
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w") as archive:
        for file in folder.rglob("*"):
            archive.write(file, file.relative_to(folder.parent))
    return folder.with_suffix(".zip")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("HELLO/MVI_29", {"HELLO": 0}),
        ("numbers/1 words/cat words/dog", {"1": 0, "cat": 1, "dog": 2}),
        ("misc/1 misc/2 words/cat", {"misc": 0, "1": 0, "2": 1, "cat": 2}),
        ("DOG/take1 HELLO/take1+copy HELLO/take1", {"DOG": 0, "HELLO": 2}),
        ("COW/day-1/1 DOG/signer-b/1 DOG/1", {"COW": 0, "DOG": 2}),
        ("train/DOG/1 test/DOG/2 train/TRAIN/1", {"DOG": 1, "TRAIN": 2}),
        ("CAT/1/clip1 DOG/1/clip1", {"CAT": 0, "DOG": 1}),
        ("1/take1 2/take1", {"1": 0, "2": 1}),
        ("hello/hello_1 hello/hello_2", {"hello": 0}),
        ("HELLO/anna DOG/bob", {"HELLO": 0, "DOG": 1, "anna": 0, "bob": 1}),
        ("colours/orange colours/red fruit/orange fruit/fig", {"orange": 0, "red": 1, "fig": 3}),
        ("signs/welcome1 signs/welcome2", {"signs": 0, "welcome1": 0, "welcome2": 1}),
        ("cat HELLO/take1 HELLO/take2 HELLO/final", {"cat": 0, "HELLO": 3, "final": 3}),
    ],
)
def test_no_gloss_is_lost_through_a_guess_about_folders(names, expected):
    paths = [PurePosixPath(name.replace("+", " ") + ".npy") for name in names.split()]
    assert {entry.gloss: paths.index(entry.path) for entry in reversed(from_names(paths, paths))} == expected


@pytest.mark.parametrize(
    ("table", "text", "expected"),
    [
        ("index.csv", "id,file,gloss\n1,2.npy,TWO\n2,1.npy,ONE", {"ONE": 50, "TWO": 60}),
        ("index.tsv", 'path\tglosses\ttext\n1.npy\tA\t"Good\n2.npy\tB\tday"', {"A": 50, "B": 60}),
        ("labels.csv", "file,label\n1.npy,PEN", {"PEN": 50, "2": 60, "vía": 70}),
        ("index.csv", "name,gloss\n1,A\nVÍA.NPY,B", {"A": 50, "B": 70}),
        ("signers.csv", "name,label\nAnna,deaf", {"1": 50, "2": 60, "vía": 70}),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_tables_as_people_keep_them(tmp_path, table, text, expected, packed):
    (folder := tmp_path / "signs").mkdir()
    for name, frames in (("1", 50), ("2", 60), (unicodedata.normalize("NFD", "vía"), 70)):
        save(folder / f"{name}.h5", sign(frames=frames))
    (folder / table).write_text(text.replace(".npy", ".h5").replace(".NPY", ".H5"), encoding="utf-8")
    lexicon = Lexicon(zipped(folder) if packed else folder)
    assert {gloss: len(lexicon.clip(gloss)) for gloss in lexicon.glosses} == expected


def test_a_table_of_sentences_is_not_taken_for_glosses(folder):
    (folder / "train.csv").write_text("SENTENCE_NAME\tSENTENCE\ncat\tA cat.")
    with pytest.raises(InputError, match="text but no glosses"):
        Lexicon(folder)


def test_a_zip_may_have_utf8_names_without_saying_so(folder, tmp_path):
    with zipfile.ZipFile(tmp_path / "mac.zip", "w") as archive:
        archive.write(folder / "cat.npy", "vXXa.npy")
    (tmp_path / "mac.zip").write_bytes((tmp_path / "mac.zip").read_bytes().replace(b"vXXa", "vía".encode()))
    assert Lexicon(tmp_path / "mac.zip").glosses == ("vía",)


@pytest.mark.parametrize("packed", [False, True])
def test_folders_of_frames_and_json_are_signs(tmp_path, packed):
    landmarks = np.nan_to_num(as_mediapipe(sign().joints))
    (frames := tmp_path / "signs" / "HELLO" / "0").mkdir(parents=True)
    for number, frame in enumerate(landmarks):
        np.save(frames / f"{number}.npy", frame.ravel())
    (tmp_path / "signs" / "cat.json").write_text(json.dumps(landmarks.tolist()))
    (tmp_path / "signs" / "about.json").write_text('{"name": "My signs"}')
    path = zipped(tmp_path / "signs") if packed else tmp_path / "signs"
    lexicon = Lexicon(path)
    assert (is_lexicon(path), is_lexicon(frames), lexicon.glosses) == (True, False, ("HELLO", "cat"))
    assert np.allclose(lexicon.clip("hello").joints, lexicon.clip("cat").joints, atol=1e-4)


def test_a_lexicon_knows_its_language(folder, tmp_path):
    assert (Lexicon(folder).language, Lexicon(folder, "LSF").language) == (None, "fsl")
    index = indexed(tmp_path, INDEX.replace("ase", "ASL"))
    assert Lexicon(index).language == Lexicon(index).clip("cat").language == "ase"
    with pytest.raises(InputError, match="no signs in Indian Sign Language, only in American"):
        Lexicon(index, "ins")
    (own := tmp_path / "own").mkdir()
    save(own / "chat.h5", replace(sign(), language="fsl"))
    assert Lexicon(own).language == "fsl"
    with pytest.raises(InputError, match="only in French"):
        Lexicon(own, "ase")


def test_signs_for_several_letters_spell_and_words_do_not(tmp_path):
    for name in [*"SCHULEAT", "SCH", "Ch", "CAT"]:
        (tmp_path / f"{name}.pose").touch()
    lexicon = Lexicon(tmp_path)
    assert lexicon.letters("Schule") == ["SCH", "U", "L", "E"]
    assert lexicon.letters("lach-e") == ["L", "A", "Ch", "E"]
    assert lexicon.letters("cats") == list("CATS")
    assert lexicon.letters("dog") == []
