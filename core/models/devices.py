"""Where a network runs, and at what precision."""

import os

import torch
from torch import nn

from signstudio.core.models.layers import Block
from signstudio.core.support.errors import InputError

LARGE = 20_000_000  # weights from which a GPU, or bfloat16, is worth using to sample
SMALL = 500_000  # weights below which converting to bfloat16 costs more in training than it saves


def best_device() -> torch.device:
    """CUDA, then MPS, then the CPU. Under torchrun each process takes a GPU of its own."""
    if torch.cuda.is_available():
        place, count = int(os.environ.get("LOCAL_RANK", 0)), torch.cuda.device_count()
        if max(place + 1, int(os.environ.get("LOCAL_WORLD_SIZE", 1))) > count:
            raise InputError(f"each process needs a GPU of its own, and this machine has {count}")
        return torch.device("cuda", place)
    alone = "WORLD_SIZE" not in os.environ  # MPS cannot share work between processes
    return torch.device("mps" if alone and torch.backends.mps.is_available() else "cpu")


def settle(network: nn.Module) -> None:
    """Make a loaded network as fast as this machine allows. A small one is done before a GPU has started."""
    if size_of(network) > LARGE:
        network.to(device := best_device())
        if bfloat16_is_faster(device):
            use_bfloat16(network)


def size_of(network: nn.Module) -> int:
    return sum(weight.numel() for weight in network.parameters())


def bfloat16_is_faster(device: torch.device) -> bool:
    """Without instructions for it, bfloat16 is emulated and several times slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    abilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))


def use_bfloat16(network: nn.Module) -> None:
    """Multiply in bfloat16 inside transformer blocks. Their sums, the heads and all geometry stay in float32."""
    for block in network.modules():
        if isinstance(block, Block):
            block.bfloat16_products = True
            for layer in block.modules():
                if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                    layer.bfloat16()  # once, rather than at every call
