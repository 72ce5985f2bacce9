"""One configuration's validation score, as a user would write it with scikit-learn and torch.

It gets rolltune's own rows, folds, teacher and warm starts for free, and the fused `ROLLLoss`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rolltune.roll.roc.metrics import tpr_at_fpr


@dataclass(frozen=True)
class HandFold:
    """The negatives come first, in the `checked` rows and in each of the `batches` of rows."""

    features: np.ndarray
    positive: np.ndarray
    checked: np.ndarray
    negatives: int
    batches: np.ndarray
    batch_negatives: int
    start: dict[str, np.ndarray]
    pull: float


@dataclass(frozen=True)
class Search:
    """`ranges` are all logarithmic."""

    method: str
    folds: list[HandFold]
    fpr: float
    ranges: dict[str, tuple[float, float]]
    trials: int
    seed: int


def validate(search: Search, params: dict[str, Any]) -> float:
    values = []
    for fold in search.folds:
        scores = (_cslr if search.method == "cslr" else _roll)(fold, params)
        values.append(tpr_at_fpr(scores[: fold.negatives], scores[fold.negatives :], search.fpr))
    return float(np.mean(values))


def _cslr(fold: HandFold, params: dict[str, Any]) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(
        C=1 / (params["l2"] * len(fold.positive)),
        class_weight={True: params["c_pos"], False: 1},
        max_iter=1000,
    )
    return model.fit(fold.features, fold.positive).decision_function(fold.checked)


def _roll(fold: HandFold, params: dict[str, Any]) -> np.ndarray:
    import torch

    from rolltune.roll import ROLLLoss

    torch.set_num_threads(1)
    weights = {name: torch.tensor(w, requires_grad=True) for name, w in fold.start.items()}
    pulled_to = {name: torch.tensor(w) for name, w in fold.start.items() if "bias" not in name}

    def score(rows: torch.Tensor) -> torch.Tensor:
        scores = rows @ weights["linear"] + weights["bias"]
        if "hidden" not in weights:
            return scores
        hidden = torch.nn.functional.linear(rows, weights["hidden"], weights["hidden_bias"])
        return scores + hidden.relu() @ weights["output"]

    loss = ROLLLoss(fpr=params["train_fpr"], bandwidth_scale=params["bandwidth_scale"])
    adam = torch.optim.Adam(weights.values(), params["lr"])
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(adam, len(fold.batches))
    features = torch.tensor(fold.features)
    positive = torch.arange(fold.batches.shape[1]) >= fold.batch_negatives
    for rows in torch.tensor(fold.batches):
        adam.zero_grad()
        loss(score(features[rows]), positive).backward()
        for name, start in pulled_to.items():
            weights[name].grad += fold.pull * (weights[name].detach() - start)
        adam.step()
        schedule.step()
    with torch.no_grad():
        return score(torch.tensor(fold.checked)).numpy()
