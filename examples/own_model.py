"""Train a torch model of your own with `ROLLLoss`, for the most positives at 1% FPR."""

import torch

from rolltune.roll import ROLLLoss

FPR = 0.01


def draw(negatives: int, positives: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Made-up rows. Most positives stand out a little in one feature, and some a lot in another."""
    labels = torch.cat([torch.zeros(negatives), torch.ones(positives)])
    is_blatant = torch.rand(len(labels)) < 0.35
    shifts = torch.where(is_blatant[:, None], torch.tensor([0, 4.0]), torch.tensor([1.5, -1.0]))
    return torch.randn(len(labels), 2) + labels[:, None] * shifts, labels


def train(model: torch.nn.Module, loss: torch.nn.Module, steps: int) -> None:
    optimiser = torch.optim.Adam(model.parameters(), lr=0.03)
    for _ in range(steps):
        # Every batch needs both classes, and several negatives beyond the threshold.
        rows, labels = draw(negatives=1000, positives=200)
        optimiser.zero_grad()
        loss(model(rows)[:, 0], labels).backward()
        optimiser.step()


@torch.no_grad()
def tpr_at_fpr(model: torch.nn.Module) -> float:
    rows, labels = draw(negatives=100_000, positives=10_000)
    scores = model(rows)[:, 0]
    return (scores[labels == 1] > scores[labels == 0].quantile(1 - FPR)).float().mean().item()


torch.manual_seed(0)
model = torch.nn.Linear(2, 1)
# ROLL learns from the rows near its threshold, so it needs a start that ranks them sensibly.
train(model, torch.nn.BCEWithLogitsLoss(), steps=300)
before = tpr_at_fpr(model)
train(model, ROLLLoss(fpr=FPR), steps=300)
after = tpr_at_fpr(model)
print(f"TPR at FPR {FPR}: {before:.3f} after cross-entropy, and {after:.3f} after ROLL.")
