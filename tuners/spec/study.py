"""The spec of a study: a search whose objective is evaluated elsewhere."""

from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, model_validator

from rolltune.tuners.space import Choices, Domain, Params, Space
from rolltune.tuners.space.strict_model import STORED, StrictModel
from rolltune.tuners.spec import SearcherName, Seed, Text

_A_YEAR_S = 365 * 86_400
_MOST_CHARACTERS = 100_000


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
    def _check(self, info: ValidationInfo) -> Self:
        if info.context == STORED:
            return self
        if not self.space:
            raise ValueError('space: Give a parameter, such as {"x": {"low": 0, "high": 1}}.')
        # Every trial holds a copy of its configuration.
        if (length := sum(map(_longest_text, self.space.values()))) > _MOST_CHARACTERS:
            raise ValueError(
                f"space: A configuration may hold {length:,} characters of text, past the limit "
                f"of {_MOST_CHARACTERS:,}. Give short names in place of long texts."
            )
        space = Space(self.space)
        for index, params in enumerate(self.start):
            if fault := space.fault(params):
                raise ValueError(f"start.{index}: {fault}")
        return self

    def as_loss(self, value: float) -> float:
        return -value if self.direction == "maximize" else value


def _longest_text(domain: Domain) -> int:
    values = domain.choices if isinstance(domain, Choices) else [domain]
    return max((len(value) for value in values if isinstance(value, str)), default=0)
