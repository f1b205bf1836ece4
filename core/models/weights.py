"""Stores a network with its header as one safetensors file."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file, save
from torch import nn

from signstudio.core.disk.atomic import write_bytes
from signstudio.core.errors import InputError, blame
from signstudio.core.models.header import STARTER, Header, Kind, locate, read_header

Network = TypeVar("Network", bound=nn.Module)


def write_tensors(path: Path, tensors: dict[str, torch.Tensor], metadata: dict[str, str]) -> None:
    write_bytes(path, save(tensors, metadata))


def save_model(path: Path, network: nn.Module, header: Header) -> None:
    """Weights are stored at half precision, which halves the file; statistics stay whole."""
    weights = {name: weight.detach().half() for name, weight in network.named_parameters()}
    write_tensors(path, network.state_dict() | weights, header.metadata())


def load_model(path: str | Path | None, kind: Kind, build: Callable[[Header], Network]) -> tuple[Network, Header, str]:
    """The network of a model file, a run folder or the starter, with its header and its name."""
    file = locate(path, kind)
    header = read_header(file, kind)
    with blame(file):
        _load_weights(file, network := build(header))
    return network, header, str(path or STARTER)


def _load_weights(path: Path, network: nn.Module) -> None:
    try:
        network.load_state_dict(load_file(path))
    except RuntimeError as error:
        raise InputError("its weights do not fit its configuration") from error
    if not all(tensor.sum().isfinite() for tensor in network.state_dict().values()):
        raise InputError("its weights are not finite, so it is damaged")
    network.eval().requires_grad_(False)
