"""The policy that ships, and the critic that only coaches it."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn

# PyTorch compiles a kernel for each new shape, so batches are padded to a few sizes.
_BATCH_STEP = 256
# bfloat16 is the faster where the processor has it, and many times slower where it is emulated.
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


class Scorer(nn.Module):
    """A stack of ReLU layers that gives one number for each row, or as many as `outputs`."""

    def __init__(self, widths: tuple[int, ...], outputs: tuple[int, ...] = ()) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(widths))
        for layer in self.layers:
            nn.init.kaiming_normal_(layer.weight)
        self.head = nn.Parameter(torch.zeros(widths[-1], *outputs))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        signal = torch.cat([rows, rows.new_zeros(-len(rows) % _BATCH_STEP, rows.shape[1])])
        signal = signal if _HAS_BFLOAT16 else signal.float()
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
            for layer in self.layers:
                signal = layer(signal).relu_()
        return (signal.float() @ self.head)[: len(rows)]

    @torch.no_grad()
    def load(self, path: Path) -> None:
        with np.load(path) as arrays:
            for key, each in self._arrays().items():
                each.copy_(torch.from_numpy(arrays[key]))

    def export(self, path: Path) -> None:
        """Write the file that bot/computer/network.py reads."""
        np.savez_compressed(path, **{k: v.detach().half() for k, v in self._arrays().items()})

    def _arrays(self) -> dict[str, torch.Tensor]:
        arrays = {"head": self.head}
        for depth, layer in enumerate(self.layers):
            arrays |= {f"weights{depth}": layer.weight.T, f"biases{depth}": layer.bias}
        return arrays
