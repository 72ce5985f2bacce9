"""The kernels as differentiable torch operations. Only first derivatives are supported."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from rolltune.roll import fused


def can_read(tensor: Tensor) -> bool:
    """Whether the tensor's values can be read directly: it is on the CPU and not being traced."""
    return (
        tensor.is_cpu
        and type(tensor) in (Tensor, torch.nn.Parameter)
        and not torch.compiler.is_compiling()
        and not torch._C._are_functorch_transforms_active()
    )


class FusedROLL(torch.autograd.Function):
    """`fused.roll_losses` for autograd. The forward pass computes the gradient too."""

    @staticmethod
    def forward(
        context: Any, scores: Tensor, labels: np.ndarray, settings: np.ndarray, mirrored: bool
    ) -> Tensor:
        losses, gradients = fused.roll_losses(
            scores.numpy(force=True),
            labels,
            settings,
            mirrored=mirrored,
            threads=torch.get_num_threads(),
        )
        context.gradients = torch.from_numpy(gradients)
        return torch.from_numpy(losses)

    @staticmethod
    def backward(context: Any, by_losses: Tensor) -> tuple[Tensor | None, ...]:
        return context.gradients * by_losses.unsqueeze(1), None, None, None

    @staticmethod
    def jvp(context: Any, tangent: Tensor, *_: None) -> Tensor:
        return (context.gradients * tangent).sum(dim=1)


class FusedHiddenLayer(torch.autograd.Function):
    """`fused.hidden_scores` for autograd. The weights get gradients, and the features do not."""

    @staticmethod
    def forward(context: Any, *features_and_weights: Tensor) -> Tensor:
        context.layer = [np.ascontiguousarray(t.numpy(force=True)) for t in features_and_weights]
        scores = fused.hidden_scores(*context.layer, threads=torch.get_num_threads())
        return torch.from_numpy(scores)

    @staticmethod
    def backward(context: Any, by_scores: Tensor) -> tuple[Tensor | None, ...]:
        arrays = [*context.layer, by_scores.numpy(force=True)]
        gradients = fused.hidden_gradients(*arrays, threads=torch.get_num_threads())
        return None, *map(torch.from_numpy, gradients)
