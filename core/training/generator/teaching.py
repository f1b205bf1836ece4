"""Starts a generator from another, with room for more glosses."""

import torch
from torch import Tensor

from signstudio.core.corpus.store import Corpus
from signstudio.core.models.generator.conditioning import FIRST_GLOSS
from signstudio.core.models.generator.generator import Generator
from signstudio.core.models.generator.network import GlossNetwork
from signstudio.core.models.header import locate, read_header
from signstudio.core.training.batches.batches import is_isolated

MOST_TAUGHT = 30  # glosses; a larger corpus is worth changing the whole network for


def preset_for(model: str, corpus: Corpus) -> str:
    """A few isolated signs are taught to a model that has keyframes. Anything else fine-tunes all its weights."""
    has_keyframes = read_header(locate(model, "generator"), "generator").config.get("keyframes")
    few = len({item.glosses for item in corpus.items}) <= MOST_TAUGHT
    return "teach" if has_keyframes and few and all(is_isolated(corpus, item) for item in corpus.items) else "fine-tune"


def inherit(network: GlossNetwork, parent: Generator) -> None:
    """Copy the parent's weights. Each new gloss starts as the parent's average one."""
    own, old = network.state_dict(), len(parent.network.log_frames)
    for name, tensor in parent.network.state_dict().items():
        if name in own and own[name].shape == tensor.shape:
            own[name].copy_(tensor)
        elif name in own:
            rows, given = _by_token(own[name], network), _by_token(tensor, parent.network)
            rows[:old], rows[old:] = given, given[FIRST_GLOSS:].mean(dim=0)


def free_only(network: GlossNetwork, tokens: list[int]) -> None:
    """Freeze all but these tokens' embeddings, so that every other sign stays exactly as it is."""
    network.requires_grad_(False)
    free = torch.zeros_like(network.log_frames[:, :1])
    free[tokens] = 1
    for table in (network.gloss_embedding, *([network.keyframes] if network.config.keyframes else [])):
        table.weight.requires_grad_(True).register_hook(lambda grad: (_by_token(grad, network) * free).view_as(grad))


def _by_token(table: Tensor, network: GlossNetwork) -> Tensor:
    return table.view(len(network.log_frames), -1)
