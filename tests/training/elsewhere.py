"""A pretend accelerator. Its tensors compute on the CPU, but refuse to mix with CPU tensors, as CUDA's do.

It also refuses what Apple's MPS lacks: doubles, and some operations.
"""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

DEVICE = torch.device("meta")
aten = torch.ops.aten
MAY_MIX = {aten.copy_, aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}
NOT_ON_MPS = {aten.logspace, aten._ctc_loss}


class Elsewhere(torch.Tensor):
    @staticmethod
    def __new__(cls, data):
        with torch.inference_mode(data.is_inference()):
            made = cls._make_wrapper_subclass(cls, data.shape, data.stride(), dtype=data.dtype, device=DEVICE)
        assert data.dtype != torch.float64
        made.held = data
        return made

    def tolist(self):
        return self.held.tolist()

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        raise AssertionError("used outside Accelerator")


def at_home(leaf):
    return leaf.held if isinstance(leaf, Elsewhere) else torch.device("cpu") if isinstance(leaf, torch.device) else leaf


class Accelerator(TorchDispatchMode):
    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
        there = any(isinstance(tensor, Elsewhere) for tensor in tensors)
        if there and operation.overloadpacket not in MAY_MIX:
            assert all(isinstance(tensor, Elsewhere) or not tensor.ndim for tensor in tensors), operation
        for device in (leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.device)):
            there = device == DEVICE
        assert not (there and operation.overloadpacket in NOT_ON_MPS), operation
        plain, named = tree_map(at_home, (args, kwargs))
        result = operation(*plain, **named)
        if plain and result is plain[0] and there == isinstance(args[0], Elsewhere):
            return args[0]
        return tree_map(lambda x: Elsewhere(x) if there and isinstance(x, torch.Tensor) else x, result)


class Constructors(TorchFunctionMode):
    """These would make a real meta tensor, with no values, before any operation is dispatched."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if function is torch.Tensor.new_tensor:
            return torch.tensor(args[1], dtype=args[0].dtype).to(args[0].device)
        if function in (torch.tensor, torch.as_tensor, torch.asarray) and kwargs.get("device") == DEVICE:
            made = args[0] if isinstance(args[0], torch.Tensor) else function(*args, **kwargs | {"device": "cpu"})
            return made.to(DEVICE, kwargs.get("dtype") or made.dtype)
        if function in (torch.Tensor.__getitem__, torch.Tensor.__setitem__):
            index = args[1] if isinstance(args[1], tuple) else (args[1],)
            index = tuple(torch.tensor(part, dtype=torch.long) if isinstance(part, list) else part for part in index)
            return function(args[0], index, *args[2:])
        return function(*args, **kwargs)
