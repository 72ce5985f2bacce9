"""Telling whether two jobs train and judge on the same rows."""

from collections.abc import Iterable
from hashlib import sha256

import numpy as np

from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.results.search_record import Fingerprint


def fingerprint(job: PreparedJob) -> Fingerprint:
    problem, scorer = job.problem, None
    parts = problem.rows, job.calibration, job.test
    split = [problem.fold, *(array for rows in parts for array in (rows.numbers, rows.positive))]
    for fold in problem.outer.splits.values() if problem.outer else ():
        split += [fold.tuning, fold.fold, fold.calibration, fold.test]
    amounts = (array for rows in parts for array in (rows.weights, rows.values))
    split += [array.view(np.uint64) for array in amounts if array is not None]
    if problem.own_scorer:
        module = problem.own_scorer.build(problem.preprocessor.width)
        scorer = _digest(np.array(weights.shape) for weights in module.parameters())
    features = (rows.features.hashes().to_numpy() for rows in parts if len(rows))
    return Fingerprint(split=_digest(split), features=_digest(features), scorer=scorer)


def _digest(arrays: Iterable[np.ndarray]) -> str:
    digest = sha256()
    for array in arrays:
        digest.update(len(array).to_bytes(8) + array.astype("<u8").tobytes())
    return digest.hexdigest()[:32]
