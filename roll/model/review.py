"""What every door gives for new rows: scores and flags, and on request probabilities, reasons and
only the highest rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.model.contributions import Explainer
from rolltune.roll.model.reasons import Evidence, cells_at

MOST_REASONS = 100

# A batch of a table, as it was written and as it was read, with its scores.
Batch = tuple[Table, Features, np.ndarray]


@dataclass(frozen=True)
class Asked:
    """What is wanted beside each row's score and prediction. `keep` names columns to copy."""

    probability: bool = False
    reasons: int = 0
    top: int | None = None
    keep: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not _is_count(self.reasons) or not 0 <= self.reasons <= MOST_REASONS:
            raise InputError(f"reasons: Give a count up to {MOST_REASONS}, not {self.reasons!r}.")
        if self.top is not None and (not _is_count(self.top) or self.top < 1):
            raise InputError(f"top: Give a count of 1 or more, not {self.top!r}.")

    @property
    def columns(self) -> list[str]:
        """The names of the output's own columns, in order."""
        reasons = (f"reason_{number + 1}" for number in range(self.reasons))
        probability = ["probability"] if self.probability else []
        return [*["row"] * bool(self.top), "score", "prediction", *probability, *reasons]


@dataclass(frozen=True)
class Review:
    """Some rows' answers. `numbers` count from 1, and what was not asked for is None."""

    asked: Asked
    numbers: np.ndarray
    kept: dict[str, np.ndarray]
    scores: np.ndarray
    flags: np.ndarray
    probabilities: np.ndarray | None = None
    reasons: list[list[str]] | None = None

    def columns(self) -> dict[str, np.ndarray]:
        """The output's columns. Those of text hold objects."""
        own = [self.numbers] * bool(self.asked.top) + [self.scores, self.flags]
        own += [] if self.probabilities is None else [self.probabilities]
        if self.reasons is not None:
            padded = [found + [""] * (self.asked.reasons - len(found)) for found in self.reasons]
            own += [*np.array(padded, object).T]
        numbers = {"row": self.numbers} if self.asked.top else {}
        return numbers | self.kept | dict(zip(self.asked.columns, own, strict=True))


@dataclass(frozen=True)
class Reviewer:
    """The parts of a model that answer `asked`. Those that it does not need are None."""

    asked: Asked
    inputs: Schema
    flags: Callable[[np.ndarray], np.ndarray]
    probabilities: Callable[[Features, np.ndarray], np.ndarray] | None
    explainer: Explainer | None

    def reviews(self, batches: Iterable[Batch]) -> Iterator[Review]:
        """One for each batch. With `top`, there is only one, after the last batch."""
        if self.asked.top is None:
            for batch in batches:
                _, _, scores = batch
                flagged = np.flatnonzero(self.flags(scores))
                yield self._review(self._taken(batch, np.arange(len(scores)), flagged), flagged)
        elif queue := self._highest(batches, self.asked.top):
            yield self._review(queue, np.arange(len(queue.scores)))

    def _highest(self, batches: Iterable[Batch], count: int) -> "_Rows | None":
        """Ties go to the earlier row. At most twice `count` rows are held beside the batch."""
        queue: _Rows | None = None
        for batch in batches:
            _, _, scores = batch
            rows = np.argsort(-scores, kind="stable")[:count]
            if queue and len(queue.scores) == count:
                rows = rows[~(scores[rows] <= queue.scores[-1])]
            if len(rows):
                queue = _Rows.joined([*filter(None, [queue]), self._taken(batch, rows, rows)])
                queue = queue.take(np.argsort(-queue.scores, kind="stable")[:count])
        return queue

    def _taken(self, batch: Batch, rows: np.ndarray, explained: np.ndarray) -> "_Rows":
        table, features, scores = batch
        names = [table.find(reference, "--keep") for reference in self.asked.keep]
        if clashes := [name for name in names if name in self.asked.columns]:
            raise InputError(f"--keep: The output has a column {clashes[0]!r} of its own.")
        kept = {name: cells_at(table, name, rows) for name in names}
        is_needed = self.explainer and len(explained)
        evidence = Evidence.of(self.inputs, table, features, explained) if is_needed else None
        chances = self.probabilities(features, scores)[rows] if self.probabilities else None
        return _Rows(table.rows_before + rows + 1, kept, scores[rows], chances, evidence)

    def _review(self, rows: "_Rows", explained: np.ndarray) -> Review:
        flags = self.flags(rows.scores)
        review = Review(self.asked, rows.numbers, rows.kept, rows.scores, flags, rows.probabilities)
        if self.explainer is None:
            return review
        reasons: list[list[str]] = [[] for _ in rows.scores]
        found = rows.evidence.reasons(self.explainer, self.asked.reasons) if rows.evidence else []
        for position, of_row in zip(explained, found, strict=True):
            reasons[position] = of_row
        return replace(review, reasons=reasons)


@dataclass(frozen=True)
class _Rows:
    """Rows that await their review. `evidence` is of those that will get reasons."""

    numbers: np.ndarray
    kept: dict[str, np.ndarray]
    scores: np.ndarray
    probabilities: np.ndarray | None
    evidence: Evidence | None

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        evidence = [part.evidence for part in parts if part.evidence]
        chances = [part.probabilities for part in parts if part.probabilities is not None]
        return cls(
            np.concatenate([part.numbers for part in parts]),
            {name: np.concatenate([part.kept[name] for part in parts]) for name in parts[0].kept},
            np.concatenate([part.scores for part in parts]),
            np.concatenate(chances) if chances else None,
            Evidence.joined(evidence) if evidence else None,
        )

    def take(self, rows: np.ndarray) -> Self:
        kept = {name: cells[rows] for name, cells in self.kept.items()}
        evidence = self.evidence and self.evidence.take(rows)
        chances = None if self.probabilities is None else self.probabilities[rows]
        return type(self)(self.numbers[rows], kept, self.scores[rows], chances, evidence)


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
