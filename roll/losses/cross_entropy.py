"""Cross-entropy, which warms the network up."""

from torch import Tensor
from torch.nn.functional import softplus


def balanced_cross_entropy(negatives: Tensor, positives: Tensor) -> Tensor:
    """Cross-entropy with half the weight on each class.

    negatives and positives: logits, (models, rows of that class). The result: (models,).
    """
    return (softplus(negatives).mean(dim=1) + softplus(-positives).mean(dim=1)) / 2
