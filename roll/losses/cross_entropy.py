"""Cross-entropy, which warms the network up."""

from torch import Tensor
from torch.nn.functional import softplus


def balanced_cross_entropy(scores: Tensor, negatives: int) -> Tensor:
    """Cross-entropy with half the weight on each class.

    scores: logits, (models, rows), with the negatives first. The result: (models,).
    """
    low, high = scores.tensor_split([negatives], dim=1)
    return (softplus(low).mean(dim=1) + softplus(-high).mean(dim=1)) / 2
