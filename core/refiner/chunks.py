"""Cuts long clips into pieces whose arrays fit in the processor's cache."""


def chunks(frames: int, size: int = 2500) -> list[slice]:
    return [slice(start, min(start + size, frames)) for start in range(0, frames, size)]
