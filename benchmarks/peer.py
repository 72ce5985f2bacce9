"""Train one peer on one split, on one thread. This runs in the peers' own environment.

Arguments: the peer, the table, the split's seed, and the file to write the test scores to.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.screening import halves, screen_of, split

_BEST_QUALITY_SECONDS = 300


def catboost(training: pd.DataFrame, test: pd.DataFrame, texts: list[str]) -> np.ndarray:
    from catboost import CatBoostClassifier

    words = test.select_dtypes(exclude="number").columns
    training, test = (rows.fillna(dict.fromkeys(words, "")) for rows in (training, test))
    model = CatBoostClassifier(
        cat_features=[name for name in words if name not in texts],
        text_features=texts or None,
        thread_count=1,
        verbose=False,
        allow_writing_files=False,
    )
    model.fit(training.drop(columns="label"), training["label"])
    return model.predict(test, prediction_type="RawFormulaVal", thread_count=1)


def autogluon(training: pd.DataFrame, test: pd.DataFrame, preset: str) -> np.ndarray:
    # Its time limit is counted in CPU time, so that a busy machine does not weaken it.
    epoch = time.time()
    time.time = lambda: epoch + time.process_time()
    from autogluon.tabular import TabularPredictor

    limit = _BEST_QUALITY_SECONDS if preset == "best_quality" else None
    with TemporaryDirectory() as folder:
        # Its default metric, accuracy, would not reward a good ranking of rare positives.
        predictor = TabularPredictor("label", eval_metric="roc_auc", path=folder)
        predictor.fit(training, presets=preset, time_limit=limit, num_cpus=1, num_gpus=0)
        return predictor.predict_proba(test)[1].to_numpy()


def main(peer: str, table: Path, seed: int, out: Path) -> None:
    screen = screen_of(table)
    parts = (halves if peer == "tabm" else split)(table, seed)
    # The test has only new groups, so their names could only mislead.
    training, test = (rows.drop(columns=screen.group or []) for rows in parts)
    positive, began = test.pop("label").to_numpy() == 1, sum(os.times()[:4])
    if peer == "catboost":
        scores = catboost(training, test, list(screen.texts))
    elif peer == "tabm":
        from benchmarks.tabm_peer import tabm_scores

        scores = tabm_scores(training, test, seed)
    else:
        scores = autogluon(training, test, peer)
    np.savez(out, scores=scores, positive=positive, seconds=sum(os.times()[:4]) - began)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
