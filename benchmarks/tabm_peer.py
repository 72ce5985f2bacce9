"""The `tabm` package's default model, trained with the settings that its authors recommend."""

from copy import deepcopy
from itertools import count

import numpy as np
import pandas as pd
import torch
from rtdl_num_embeddings import PiecewiseLinearEmbeddings, compute_bins
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import OrdinalEncoder, QuantileTransformer
from tabm import TabM

_BATCH, _PATIENCE = 256, 16


def tabm_scores(training: pd.DataFrame, test: pd.DataFrame, seed: int) -> np.ndarray:
    """It stops by AUC on a fifth of the rows, since accuracy says little of rare positives."""
    torch.manual_seed(seed)
    fitted, watched = train_test_split(
        training, test_size=0.2, stratify=training["label"], random_state=seed
    )
    (numbers, codes), watched_inputs, test_inputs = _encoded(fitted, watched, test)
    embeddings = None
    if numbers is not None:
        bins = compute_bins(numbers)
        embeddings = PiecewiseLinearEmbeddings(bins, 16, activation=False, version="B")
    model = TabM.make(
        n_num_features=0 if numbers is None else numbers.shape[1],
        cat_cardinalities=[] if codes is None else (codes.amax(0) + 1).tolist(),
        d_out=1,
        num_embeddings=embeddings,
    )
    optimiser = torch.optim.AdamW(model.parameters(), lr=2e-3, weight_decay=3e-4)
    labels = torch.tensor(fitted["label"].to_numpy(), dtype=torch.float32)[:, None]

    def logits(inputs: tuple, rows: torch.Tensor) -> torch.Tensor:
        return model(*(None if part is None else part[rows] for part in inputs))[..., 0]

    @torch.inference_mode()
    def probabilities(inputs: tuple, rows: int) -> np.ndarray:
        model.eval()
        batches = torch.arange(rows).split(_BATCH)
        return torch.cat([logits(inputs, b).double().sigmoid().mean(1) for b in batches]).numpy()

    best_auc, best_epoch, best_state = 0.0, 0, model.state_dict()
    for epoch in count():
        model.train()
        for rows in torch.randperm(len(fitted)).split(_BATCH):
            scores = logits((numbers, codes), rows)
            targets = labels[rows].expand_as(scores)
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(scores, targets).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
        auc = roc_auc_score(watched["label"], probabilities(watched_inputs, len(watched)))
        print(f"epoch {epoch}: AUC {auc:.5f}", flush=True)
        if auc > best_auc:
            best_auc, best_epoch, best_state = auc, epoch, deepcopy(model.state_dict())
        if epoch - best_epoch >= _PATIENCE:
            break
    model.load_state_dict(best_state)
    return probabilities(test_inputs, len(test))


def _encoded(fitted: pd.DataFrame, *others: pd.DataFrame) -> list[tuple]:
    """Each table's numbers and category codes. A column with two values is a category."""
    values = fitted.drop(columns="label").nunique()
    numeric = [name for name in fitted.select_dtypes("number") if values.get(name, 0) > 2]
    categorical = [name for name in values.index[values > 1] if name not in numeric]
    tables = fitted, *others
    numbers, codes = [None] * len(tables), [None] * len(tables)
    if numeric:
        filled = [table[numeric].fillna(fitted[numeric].median()).to_numpy() for table in tables]
        noise = np.random.default_rng(0).normal(0, 1e-5, filled[0].shape)
        normal = QuantileTransformer(
            n_quantiles=min(len(fitted) // 30, 1000), output_distribution="normal", subsample=None
        ).fit(filled[0] + noise)
        numbers = [torch.tensor(normal.transform(part), dtype=torch.float32) for part in filled]
    if categorical:
        encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
        encoder.fit(fitted[categorical])
        codes = [torch.tensor(encoder.transform(t[categorical])).long().clamp(0) for t in tables]
    return list(zip(numbers, codes, strict=True))
