"""A bag: the mean score of one configuration's models, each trained on other rows."""

from dataclasses import dataclass

import numpy as np

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.model.predictor import Parts, Predictor

BAG = "bag"


@dataclass(frozen=True)
class Bag:
    """The first member was trained on all the rows, and each other one without one fold."""

    members: list[Predictor]

    @property
    def preprocessor(self) -> Preprocessor:
        return self.members[0].preprocessor

    def scores(self, features: Features) -> np.ndarray:
        total = np.zeros(len(features))
        for member in self.members:
            total += member.scores(features)
        return total / len(self.members)

    def parts(self) -> Parts:
        return Parts.of_members(BAG, {}, self.members)
