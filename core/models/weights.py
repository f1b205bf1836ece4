"""Stores a network with its header as one safetensors file."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from signstudio.core.models.header import STARTER, Header, Kind, locate_model, read_header
from signstudio.core.support.atomic import write_bytes
from signstudio.core.support.errors import InputError, blame

Network = TypeVar("Network", bound=nn.Module)
CHECKSUM = "crc32"


def save_model(path: Path, network: nn.Module, header: Header) -> None:
    """Weights are stored at half precision, which halves the file; statistics stay whole."""
    weights = {name: weight.detach().half() for name, weight in network.named_parameters()}
    write_tensors(path, network.state_dict() | weights, header.metadata())


def load_model(
    path: str | Path | None, kind: Kind, build: Callable[[Header], Network], language: str | None = None
) -> tuple[Network, Header, str]:
    """The network of a model file, a run folder or the language's starter, with its header and its name."""
    file = locate_model(path, kind, language)
    header = read_header(file, kind)
    with blame(file, SafetensorError):
        if language and header.language not in (None, language):
            raise InputError(f"it is a model of the language {header.language}, not of {language}")
        network, (tensors, _) = build(header), read_tensors(file)
        try:
            network.load_state_dict(tensors)
        except RuntimeError as error:
            raise InputError("its weights do not fit its configuration") from error
        if not all(tensor.sum().isfinite() for tensor in network.state_dict().values()):
            raise InputError("its weights are not finite, so it is damaged")
    return network.eval().requires_grad_(False), header, str(path or STARTER)


def write_tensors(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    write_bytes(path, save(tensors, metadata | {CHECKSUM: _checksum(tensors)}))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """With the metadata. Any bytes make weights, so only a checksum shows damage; a file may do without one."""
    with safe_open(path, "pt") as file:
        names, metadata = file.keys(), file.metadata() or {}
        tensors = {name: file.get_tensor(name) for name in names}
    if CHECKSUM in metadata and metadata[CHECKSUM] != _checksum(tensors):
        raise InputError(f"it is damaged: its weights do not match the {CHECKSUM} in its metadata")
    return tensors, metadata


def _checksum(tensors: dict[str, Tensor]) -> str:
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].cpu().reshape(-1).view(torch.uint8).numpy().data, total)
    return f"{total:08x}"
