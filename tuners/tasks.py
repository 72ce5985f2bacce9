"""The units of work that a sweep hands to an executor, and what comes back."""

from dataclasses import dataclass
from typing import Any

from rolltune.tuners.results import Trial
from rolltune.tuners.space import Params


@dataclass(frozen=True)
class Pack:
    """Train configurations of one method together, and score them on the folds."""

    method: str
    configurations: dict[int, Params]

    def scored(self, number: int, value: float, auc: float) -> Trial:
        return self._trial(number, state="succeeded", value=value, auc=auc)

    def failed(self, number: int, error: str) -> Trial:
        return self._trial(number, state="failed", error=error)

    def _trial(self, number: int, **fields: Any) -> Trial:
        params = self.configurations[number]
        return Trial(method=self.method, number=number, params=params, **fields)


@dataclass(frozen=True)
class Refit:
    """Train a method's best configuration on all the tuning rows."""

    method: str
    params: Params


@dataclass(frozen=True)
class Fitted:
    """A refit's outcome as plain values: the scorer's kind, and its weights as safetensors."""

    scorer: str
    weights: bytes


@dataclass(frozen=True)
class Failure:
    error: str


Task = Pack | Refit
Outcome = list[Trial] | Fitted | Failure
