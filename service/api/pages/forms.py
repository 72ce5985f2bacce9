"""What was typed into a form, and which field each error belongs beside."""

import re
import secrets
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Self

from starlette.datastructures import ImmutableMultiDict

from rolltune.roll.errors import InputError
from rolltune.service.api.problems import status_of
from rolltune.tuners.spec import Reading

READING = tuple(Reading.model_fields)
# The key of the errors that belong to no one field.
WHOLE_FORM = "form"
# It stands, among `other_keys`, for any key that the request cannot have.
UNKNOWN_KEY = "?"

_OF_A_SWEEPS_JOB = re.compile(r"Job \d+ \(.*?\) cannot run\. ")
_LEADING_KEY = re.compile(r"(?:--)?(\w+(?:\.[^:]+)?): ")
# An error that asks for one of these belongs beside it, whichever key it begins with.
_ASKED_FOR = re.compile(r" --(positive|sheet|header|decimal|date-order|encoding)\b")


@dataclass
class Form:
    """A field is named by its key in a spec or a request, so an error's first word finds it."""

    values: ImmutableMultiDict[str, str] = field(default_factory=ImmutableMultiDict)
    errors: dict[str, str] = field(default_factory=dict)
    status: int = 200

    @classmethod
    def of(cls, sent: ImmutableMultiDict) -> Self:
        typed = ((key, value) for key, value in sent.multi_items() if isinstance(value, str))
        return cls(ImmutableMultiDict([(_as_meant(key), _as_meant(text)) for key, text in typed]))

    def get(self, name: str) -> str:
        return self.values.get(name, "")

    def filled(self, names: Collection[str]) -> dict[str, str]:
        return {name: value for name in names if (value := self.get(name).strip())}

    def suggest(self, name: str, value: str) -> None:
        if not self.get(name):
            self.values = ImmutableMultiDict([*self.values.multi_items(), (name, value)])

    def idempotency_key(self, request: str) -> str:
        """A double click gives the same key. Going back and changing a field gives another."""
        sent = self.get("nonce") or secrets.token_hex(), request
        return sha256(ascii(sent).encode()).hexdigest()

    @contextmanager
    def catching(
        self, fields: Collection[str], other_keys: Mapping[str, str] | None = None
    ) -> Iterator[None]:
        """Keep an `InputError` for the page. `other_keys` gives the field for keys without one."""
        try:
            yield
        except InputError as error:
            self.status = status_of(error)
            for line in str(error).splitlines():
                name, cause = _placed(line, fields, other_keys or {})
                if cause not in (earlier := self.errors.get(name, "")):
                    self.errors[name] = f"{earlier} {cause}".strip()


def _as_meant(text: str) -> str:
    # A browser sends each line break as CRLF, and the databases cannot hold a NUL.
    return text.replace("\r\n", "\n").replace("\0", "")


def _placed(line: str, fields: Collection[str], other_keys: Mapping[str, str]) -> tuple[str, str]:
    """The field that a line of an error is about, and what to show beside it."""
    job = _OF_A_SWEEPS_JOB.match(line)
    leading = _LEADING_KEY.match(line, job.end() if job else 0)
    key = leading[1] if leading else ""
    cause = line[leading.end() :] if leading and key in fields and not job else line
    if (asked := _ASKED_FOR.search(line)) and (name := asked[1].replace("-", "_")) in fields:
        return name, cause
    if key in fields:
        return key, cause
    if line.startswith("Unknown key"):
        key = UNKNOWN_KEY
    return other_keys.get(key, other_keys.get(key.partition(".")[0], WHOLE_FORM)), cause
