"""The spec of a study: a search whose objective is evaluated elsewhere."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rolltune.tuners.space import Domain, Params, Space
from rolltune.tuners.space.strict_model import StrictModel
from rolltune.tuners.spec import SearcherName, Seed, Text

_A_YEAR_S = 365 * 86_400


class StudySpec(StrictModel):
    format_version: Literal[1] = 1
    name: Text | None = None
    space: dict[Annotated[str, Field(max_length=200)], Domain] = Field(max_length=100)
    direction: Literal["minimize", "maximize"] = "minimize"
    searcher: SearcherName = "dfo-tr"
    trials: int | None = Field(default=None, ge=1, le=1_000_000)
    workers: int = Field(default=1, ge=1, le=1000)
    noisy: bool = False
    start: list[Params] = Field(default=[], max_length=1000)
    expire_after_s: float = Field(default=86_400, gt=0, le=_A_YEAR_S)
    seed: Seed = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.space:
            raise ValueError('space: Give a parameter, such as {"x": {"low": 0, "high": 1}}.')
        space = Space(self.space)
        for index, params in enumerate(self.start):
            if fault := space.fault(params):
                raise ValueError(f"start.{index}: {fault}")
        return self

    @property
    def budget(self) -> float:
        """How many configurations to try: `trials`, or the size of the space if that is less."""
        return min(self.trials or math.inf, Space(self.space).size)

    def as_loss(self, value: float) -> float:
        return -value if self.direction == "maximize" else value
