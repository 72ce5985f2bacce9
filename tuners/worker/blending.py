"""The rows that `roll-blend` trains on: its members' scores of rows that they did not train on."""

from collections.abc import Iterable

import numpy as np

from rolltune.roll.model.blend import BlendPack, Member
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.fold import Fold
from rolltune.roll.training.stacking import stack
from rolltune.tuners.methods import METHODS
from rolltune.tuners.space import Params
from rolltune.tuners.worker.folds import Folds, Validation

# With few positives an even vote is hard to beat.
_PULL_TO_AN_EVEN_VOTE = 1.0


class BlendFolds:
    """As `Folds`, with a feature for each member."""

    def __init__(self, folds: Folds, members: dict[str, Params]) -> None:
        self.members = members
        self._folds = folds
        self._scored = [self._score(number) for number in range(folds.count)]
        self._validations = [
            Validation(self._fold(set(range(folds.count)) - {number}), rarities, negatives)
            for number, (rarities, negatives) in enumerate(self._scored)
        ]
        self.whole = self._fold(range(folds.count))

    def validation(self, number: int) -> Validation:
        return self._validations[number]

    def assemble(self, combination: ScorerPack) -> BlendPack:
        """The model to deliver, with members that have trained on all the tuning rows."""
        return BlendPack.of(self._fit(self._folds.whole), combination)

    def untuned_scores(self, combination: ScorerPack) -> np.ndarray:
        """Of the rows that no tuning saw, negatives first: the blend's, and its first member's."""
        rarities, _ = self._score(self._folds.count)
        return np.array([combination.scores(rarities)[0], rarities[:, 0]])

    def _fit(self, fold: Fold) -> list[Member]:
        negatives = fold.features[~fold.positive]
        return [
            Member.fit(METHODS[method].train(fold, [params]), negatives, fold.threads)
            for method, params in self.members.items()
        ]

    def _score(self, number: int) -> tuple[np.ndarray, int]:
        checked = self._folds.validation(number)
        rarities = [
            member.rarity(member.scorer.quick_scores(checked.features, checked.training.threads)[0])
            for member in self._fit(checked.training)
        ]
        return np.column_stack(rarities).astype(np.float32), checked.negatives

    def _fold(self, numbers: Iterable[int]) -> Fold:
        parts = [self._scored[number] for number in sorted(numbers)]
        fold = self._folds.fold_of(
            np.vstack([rarities for rarities, _ in parts]),
            np.concatenate([np.arange(len(rows)) >= negatives for rows, negatives in parts]),
        )
        shares, _ = stack(fold.features.T, fold, _PULL_TO_AN_EVEN_VOTE)
        fold.starts.linear = ScorerPack(
            "linear", {"linear": shares[None, :-1], "bias": shares[-1:]}
        )
        return fold
