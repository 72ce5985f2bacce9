"""The pyfunc loader that MLflow calls to load a logged rolltune model.

Every logged model stores this module's name, so it must not be moved or renamed.
"""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from rolltune.roll.model import Model
from rolltune.roll.model.model_io import load_model


@dataclass(frozen=True)
class _Predictor:
    model: Model

    def predict(self, rows: Any, params: Any = None) -> pd.DataFrame:
        scores = self.model.decision_function(rows)
        index = rows.index if isinstance(rows, pd.DataFrame) else None
        return pd.DataFrame({"score": scores, "prediction": self.model.flags(scores)}, index)

    def get_raw_model(self) -> Model:
        return self.model


def _load_pyfunc(path: str) -> _Predictor:
    return _Predictor(load_model(path))
