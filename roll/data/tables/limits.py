"""How much a file may hold. Each limit has an environment variable."""

import os
from dataclasses import dataclass, fields
from typing import Self

from rolltune.roll.errors import InputError

_UNITS = {
    "bytes": "bytes, unpacked or in memory",
    "expansion": "times its stored size, once unpacked",
    "rows": "rows",
    "columns": "columns",
    "sparse_columns": "sparse columns",
    "cell_length": "characters in a cell",
}


@dataclass(frozen=True)
class Limits:
    bytes: int = 4 << 30
    expansion: int = 200
    rows: int = 50_000_000
    columns: int = 100_000
    sparse_columns: int = 2_000_000
    cell_length: int = 1_000_000

    @classmethod
    def from_environment(cls) -> Self:
        given = {}
        for field in fields(cls):
            if text := os.environ.get(_variable(field.name), "").strip():
                if not text.isdecimal() or not 0 < float(text) < 2**62:
                    raise InputError(
                        f"{_variable(field.name)}: Give a whole number above 0, not {text!r}."
                    )
                given[field.name] = int(text)
        return cls(**given)

    def check(self, limit: str, count: float, place: str) -> None:
        if count > getattr(self, limit):
            raise self.refusal(limit, place)

    def refusal(self, limit: str, place: str) -> InputError:
        return InputError(
            f"{place} is past the limit of {getattr(self, limit):,} {_UNITS[limit]}. "
            f"{_variable(limit)} changes that."
        )


def _variable(limit: str) -> str:
    return f"ROLLTUNE_MAX_{limit.upper()}"
