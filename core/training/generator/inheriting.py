"""Starts a generator from another, with room for more glosses."""

import torch
from torch import Tensor

from signstudio.core.models.generator.conditioning import FIRST_GLOSS
from signstudio.core.models.generator.generator import Generator
from signstudio.core.models.generator.network import GlossNetwork


def inherit(network: GlossNetwork, parent: Generator) -> None:
    """Copy the parent's weights. Each new gloss starts as the parent's average one."""
    own, old = network.state_dict(), len(parent.network.log_frames)
    for name, tensor in parent.network.state_dict().items():
        if name in own and own[name].shape == tensor.shape:
            own[name].copy_(tensor)
        elif name.startswith(("read_pose", "write_pose", "write_outline", "sign_encoder")):
            _widen(own[name], tensor, network, parent.network)
        elif name in own:
            rows, given = _by_token(own[name], network), _by_token(tensor, parent.network)
            rows[:old], rows[old:] = given, given[FIRST_GLOSS:].float().mean(dim=0) * given.is_floating_point()


def free_only(network: GlossNetwork, tokens: list[int]) -> None:
    """Freeze all but these tokens' embeddings, so that every other sign stays exactly as it is."""
    network.requires_grad_(False)
    free = torch.zeros_like(network.log_frames[:, :1])
    free[tokens] = 1
    for table in (network.gloss_embedding, *([network.keyframes] if network.config.keyframes else [])):
        table.weight.requires_grad_(True).register_hook(lambda grad: (_by_token(grad, network) * free).view_as(grad))


def _widen(tensor: Tensor, given: Tensor, network: GlossNetwork, parent: GlossNetwork) -> None:
    """A parent with no face has fewer features in each frame. The new ones start with no effect."""
    axis = int(tensor.shape[0] == given.shape[0])
    frames = (tensor.shape[axis] - given.shape[axis]) // (network.features - parent.features)
    wide, narrow = (each.movedim(axis, 0).unflatten(0, (frames, -1)) for each in (tensor.zero_(), given))
    wide[:, : narrow.shape[1]] = narrow


def _by_token(table: Tensor, network: GlossNetwork) -> Tensor:
    return table.view(len(network.log_frames), -1)
