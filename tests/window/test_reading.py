from dataclasses import replace

import torch

from signstudio.core import Recogniser, save
from signstudio.core.models.header import Header
from signstudio.core.models.recogniser.network import RecogniserConfig, RecogniserNetwork
from signstudio.core.models.weights import save_model
from tests.bodies import sign


def test_each_pane_says_how_it_reads_and_when_that_is_only_a_guess(user, tmp_path):
    torch.manual_seed(0)
    config, model = RecogniserConfig(width=8, layers=1, sign_cost=0), tmp_path / "reader.safetensors"
    header = Header(kind="recogniser", config=config.model_dump(), vocabulary=("BOOK", "DOG", "CAR"))
    save_model(model, RecogniserNetwork(config, 3), header)
    save(tmp_path / "foreign.pose", sign())
    user.paste("BOOK DOG")
    user.drop(model)
    user.studio.documents.open_to_compare(tmp_path / "foreign.pose")
    user.wait(for_all=True)
    left, right = (" ".join(Recogniser.load(model).read(clip).glosses) for clip in (user.other, user.clip))
    assert user.right.reading.text() == f"reads as: {right}"
    assert user.left.reading.text() == f"reads as: {left} (a guess among 3 glosses)"
    user.paste("CAR")
    assert user.right.reading.text() == "reads as: …"  # rather than the old sentence's reading


def test_a_clip_is_read_by_its_own_languages_recogniser_or_by_none(user, tmp_path):
    user.wait(for_all=True)
    assert user.right.reading.text() == f"reads as: {' '.join(Recogniser.load().read(user.clip).glosses)}"
    user.drop(save_sign(tmp_path / "indian.h5", "ins"))
    user.wait(for_all=True)
    assert user.right.reading.text().endswith(f"(a guess among {len(Recogniser.load().vocabulary)} glosses)")
    user.menu("open", save_sign(tmp_path / "german.h5", "gsg"))
    user.wait(for_all=True)
    assert (user.window.language.currentText(), user.right.reading.text()) == ("gsg", "")
    user.choose_language("French Sign Language")
    user.menu("open", save_sign(tmp_path / "unknown.h5", None))
    user.wait(for_all=True)
    assert (user.clip.language, user.right.reading.text()) == (None, "")


def save_sign(path, language):
    save(path, replace(sign(), language=language))
    return path
