"""Predictors: functions from a table's columns to scores. Each owns its encoding."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

import numpy as np
from pydantic import BaseModel

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.data.tables.cells import FEW_CELLS
from rolltune.roll.scorers import ScorerPack

# One-hot encoding makes a row much wider than it is in its file, so rows are scored in chunks.
_CELLS_AT_ONCE = 1 << 24


class Valuation(BaseModel):
    """How a `Valued` predictor joins its member's score with the value in the numeric `column`.

    `knots`, (2, knots), map the score to log-odds, as those of a blend do. `term` is added to that.
    """

    column: str
    knots: list[list[float]]
    multiple: float
    floor: float
    fill: float

    def term(self, values: np.ndarray) -> np.ndarray:
        known = np.where(np.isnan(values), self.fill, values)
        return self.multiple * np.log(np.maximum(known, 0) + self.floor)


@dataclass(frozen=True)
class Parts:
    """A predictor as plain data, to be saved or sent to another process.

    A member's weights are named `NUMBER.KIND.NAME`. A member uses `preprocessor` too, unless
    `member_preprocessors` has one under its `NUMBER.KIND`. Any `valuation` applies last.
    """

    kind: str
    weights: dict[str, np.ndarray]
    preprocessor: Preprocessor
    member_preprocessors: dict[str, Preprocessor] = field(default_factory=dict)
    valuation: Valuation | None = None

    @classmethod
    def of_members(
        cls, kind: str, weights: dict[str, np.ndarray], members: Sequence["Predictor"]
    ) -> Self:
        weights, preprocessors = dict(weights), {}
        for number, member in enumerate(member.parts() for member in members):
            prefix = f"{number}.{member.kind}"
            weights |= {f"{prefix}.{name}": w for name, w in member.weights.items()}
            if member.preprocessor != members[0].preprocessor:
                preprocessors[prefix] = member.preprocessor
            preprocessors |= {f"{prefix}.{n}": p for n, p in member.member_preprocessors.items()}
        return cls(kind, weights, members[0].preprocessor, preprocessors)


class Predictor(Protocol):
    @property
    def preprocessor(self) -> Preprocessor:
        """An encoding that was fitted on all its training rows, and so knows every level."""

    def scores(self, features: Features) -> np.ndarray:
        """A score for each row, in float64. Higher means positive."""

    def parts(self) -> Parts: ...


@dataclass(frozen=True)
class EncodedPredictor:
    """A single trained scorer, with the encoding that was fitted on its training rows."""

    preprocessor: Preprocessor
    scorer: ScorerPack

    def scores(self, features: Features) -> np.ndarray:
        if len(features) <= FEW_CELLS:
            # Many of an ensemble's members have the same encoding.
            matrix = features.cached(self.preprocessor, self.preprocessor.transform)
            return self.scorer.scores(matrix)[0].astype(np.float64)
        count = -(-len(features) * self.preprocessor.dense_width // _CELLS_AT_ONCE)
        chunks = (
            map(features.take, np.array_split(np.arange(len(features)), count))
            if count > 1
            else [features]
        )
        scores = [self.scorer.scores(self.preprocessor.transform(chunk))[0] for chunk in chunks]
        return np.concatenate(scores, dtype=np.float64)

    def parts(self) -> Parts:
        return Parts(self.scorer.kind, self.scorer.weights, self.preprocessor)
