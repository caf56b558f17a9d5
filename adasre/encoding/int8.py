"""Linear layers in 8-bit integers, for x86 processors.

Each token has its own scale, so a vector does not depend on its batch. BERT's few huge channels would use up that
scale, so part of their size is moved into the weights (SmoothQuant, Xiao et al. 2023), as measured on a fixed text.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from adasre.core.instances import Instance, Mention

SMOOTHING = 0.5
WEIGHT_STEPS = 63  # without VNNI, x86 adds two products in 16 bits, which larger weights would overflow
CALIBRATION = [
    Instance(
        f"{head}{between}{tail}{rest}", Mention(0, len(head)), Mention(len(head + between), len(head + between + tail))
    )
    for head, between, tail, rest in [
        ("Marie Curie", " (7 November 1867 – 4 July 1934) was a physicist, born in ", "Warsaw", "."),
        ("Warfarin", " should not be given with ", "aspirin", ", as the risk of bleeding rises by 40%."),
        ("The Danube", " flows through ten countries and into the ", "Black Sea", "; it is 2,850 km long."),
        ("Nokia", ' said on Monday that it had "agreed to buy" ', "Alcatel-Lucent", " for €15.6 billion"),
    ]
]


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, peaks: Tensor, dtype: torch.dtype) -> None:
        """`peaks` has the usual largest size of each input."""
        super().__init__()
        weight_peaks = weight.abs().amax(dim=0).clamp(min=1e-4)
        self.shrink = (weight_peaks ** (1 - SMOOTHING) / peaks.clamp(min=1e-2) ** SMOOTHING).to(dtype)
        weight = (weight / self.shrink).contiguous()
        steps = weight.abs().amax(dim=1).clamp(min=1e-8) / WEIGHT_STEPS
        self.packed = torch.ops.onednn.qlinear_prepack(weight.div_(steps[:, None]).round_().to(torch.int8), None)
        self.steps, self.zeros = steps, torch.zeros(len(steps), dtype=torch.long)
        self.offset = torch.zeros(len(steps), dtype=dtype) if bias is None else bias.to(dtype)

    def forward(self, inputs: Tensor) -> Tensor:
        smooth = (inputs * self.shrink).reshape(-1, len(self.shrink))
        peaks = torch.maximum(smooth.amax(dim=1, keepdim=True), -smooth.amin(dim=1, keepdim=True))
        scales = peaks.clamp_(min=1e-20).div_(126)  # 126: bf16 may round upward
        # oneDNN's fast kernels take unsigned inputs, so the sign bit is flipped and 128 stands for zero.
        integers = smooth.div_(scales).round_().to(torch.int8).view(torch.uint8).bitwise_xor_(128)
        products = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, 128, self.packed, self.steps, self.zeros, None, 1.0, 0, inputs.dtype, "none", [], ""
        )
        return torch.addcmul(self.offset, products, scales, out=products).view(*inputs.shape[:-1], -1)


def quantise(network: nn.Module, calibrate: Callable[[], object], dtype: torch.dtype) -> None:
    """`calibrate` runs the float32 `network` once. All but the linear layers it used is then computed in `dtype`."""
    peaks: dict[nn.Module, Tensor] = {}

    def record(linear: nn.Module, inputs: Any) -> None:
        seen = inputs[0].abs().flatten(0, -2).amax(dim=0)
        peaks[linear] = seen.maximum(peaks.get(linear, seen))  # layers may share their weights

    linears = {name: part for name, part in network.named_modules() if isinstance(part, nn.Linear)}
    hooks = [linear.register_forward_pre_hook(record) for linear in linears.values()]
    calibrate()
    for hook in hooks:
        hook.remove()
    for name in list(linears):
        if (linear := linears.pop(name)) in peaks:
            network.set_submodule(name, Int8Linear(linear.weight, linear.bias, peaks.pop(linear), dtype))
    network.to(dtype)
