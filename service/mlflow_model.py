"""The pyfunc loader that MLflow calls to load a logged rolltune model.

Every logged model stores this module's name, so it must not be moved or renamed.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rolltune.roll.data.columns.strays import Doubt
from rolltune.roll.errors import InputError
from rolltune.roll.model import Model, scores_and_notices
from rolltune.roll.model.model_io import load_model


@dataclass(frozen=True)
class _Predictor:
    model: Model

    def predict(self, rows: Any, params: Any = None) -> pd.DataFrame:
        scores, notices = scores_and_notices(self.model, rows)
        # Whoever calls a served model never sees its warnings.
        if doubts := [notice for notice in notices if isinstance(notice, Doubt)]:
            raise InputError(f"The rows are refused, since they might be misread. {doubts[0]}")
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        index = rows.index if isinstance(rows, pd.DataFrame) else None
        return pd.DataFrame({"score": scores, "prediction": self.model.flags(scores)}, index)

    def get_raw_model(self) -> Model:
        return self.model


def _load_pyfunc(path: str) -> _Predictor:
    return _Predictor(load_model(path))
