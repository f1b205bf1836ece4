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


def test_the_starter_reads_the_example_and_admits_its_limits_on_other_clips(user, tmp_path):
    user.wait(for_all=True)
    assert user.right.reading.text() == f"reads as: {' '.join(Recogniser.load().read(user.clip).glosses)}"
    save(tmp_path / "foreign.pose", sign())
    user.drop(tmp_path / "foreign.pose")
    user.wait(for_all=True)
    assert user.right.reading.text().endswith("(a guess among 89 ISL words)")
