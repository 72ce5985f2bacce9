"""The pyfunc loader that MLflow calls to load a logged rolltune model.

Every logged model stores this module's name, so it must not be moved or renamed.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rolltune.roll.data.columns.strays import Doubt
from rolltune.roll.errors import InputError
from rolltune.roll.model import Model, review_frame
from rolltune.roll.model.model_io import load_model
from rolltune.roll.model.review import Asked

# The signature's params, with their defaults. MLflow has no null, so a `top` of 0 is every row.
PARAMS: dict[str, Any] = {"probability": False, "reasons": 0, "top": 0, "monitor": False}


@dataclass(frozen=True)
class _Predictor:
    model: Model

    def predict(self, rows: Any, params: Any = None) -> pd.DataFrame | dict[str, Any]:
        given, notices = PARAMS | (params or {}), list[str]()
        if given["monitor"]:
            return self.model.monitor(rows).model_dump(mode="json")
        asked = Asked(given["probability"], given["reasons"], given["top"] or None)
        answers = review_frame(self.model, rows, asked, notices)
        # Whoever calls a served model never sees its warnings.
        if doubts := [notice for notice in notices if isinstance(notice, Doubt)]:
            raise InputError(f"The rows are refused, since they might be misread. {doubts[0]}")
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        return answers

    def get_raw_model(self) -> Model:
        return self.model


def _load_pyfunc(path: str) -> _Predictor:
    return _Predictor(load_model(path))
