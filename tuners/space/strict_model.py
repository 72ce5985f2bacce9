"""Models of user input: they refuse unknown keys, and their errors read as sentences."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from rolltune.roll.errors import InputError, suggest

_INPUT_SHOWN = 60


class StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            for key in given:
                if key not in cls.model_fields:
                    raise ValueError(f"Unknown key {key!r}. {suggest(str(key), cls.model_fields)}")
        return given

    @classmethod
    def parse(cls, given: Any) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(describe_faults(error.errors())) from None


def describe_faults(faults: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors, one on each line, as "field: cause"."""
    return "\n".join(_describe(fault) for fault in faults)


def _describe(fault: Mapping[str, Any]) -> str:
    # A part in angle brackets is a union member's tag, which the user never wrote.
    field = ".".join(str(part) for part in fault["loc"] if not str(part).startswith("<"))
    if fault["type"] == "value_error":
        cause = fault["msg"].removeprefix("Value error, ")
    elif fault["type"] == "missing":
        cause = "This is required."
    else:
        cause = f"{fault['msg']}, not {fault['input']!r:.{_INPUT_SHOWN}}."
    return f"{field}: {cause}" if field else cause
