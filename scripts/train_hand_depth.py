"""Train the small network that gives 2-D hands their depth, on a corpus whose hands have it."""

import argparse
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import nn

from signstudio import resources
from signstudio.core.body.skeleton import SIDES
from signstudio.core.corpus.store import Corpus
from signstudio.core.formats.tracking.depth import HAND_UNIT, hand_features

STEPS, BATCH, WIDTH = 6000, 256, 192


def hands(corpus: Corpus, split: str) -> tuple[torch.Tensor, torch.Tensor]:
    outlines, depths = [], []
    for clip in corpus.clips(split):
        for side in SIDES if clip.source.has_depth else ():
            hand = clip.joints[clip.observed[:, side.root], side.hand]
            hand = hand - hand[:, :1]
            outlines.append(hand_features(hand[..., :2], side))
            depths.append(hand[:, 1:, 2] / HAND_UNIT)
    return torch.from_numpy(np.concatenate(outlines)), torch.from_numpy(np.concatenate(depths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=resources.MODELS / "hand-depth.safetensors")
    arguments = parser.parse_args()
    with Corpus(arguments.corpus) as corpus:
        (outlines, depths), (dev_outlines, dev_depths) = hands(corpus, "train"), hands(corpus, "dev")

    torch.manual_seed(0)
    hidden = [layer for size in (40, WIDTH, WIDTH) for layer in (nn.Linear(size, WIDTH), nn.ReLU())]
    network = nn.Sequential(*hidden, nn.Linear(WIDTH, 20))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=STEPS)
    for _ in range(STEPS):
        chosen = torch.randint(len(outlines), (BATCH,))
        size = torch.exp(0.12 * torch.randn(BATCH, 1))
        turned = torch.view_as_complex(outlines[chosen].view(BATCH, 20, 2)) * torch.polar(
            size, 0.5 * torch.randn(BATCH, 1)
        )
        noisy = torch.view_as_real(turned).flatten(1) + 0.01 * torch.randn(BATCH, 40)
        optimiser.zero_grad()
        (network(noisy) - depths[chosen] * size).abs().mean().backward()
        optimiser.step()
        schedule.step()

    save_file({name: t.half() for name, t in network.state_dict().items()}, arguments.output, {"format_version": "1"})
    with torch.no_grad():
        for name, guess in (("network", network(dev_outlines)), ("mean depth", depths.mean(0)), ("flat hand", 0)):
            print(f"{name}: {(guess - dev_depths).abs().mean() * HAND_UNIT * 1000:.1f} mm on dev sittings")


if __name__ == "__main__":
    main()
