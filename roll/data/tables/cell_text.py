"""A Python value as a cell. This imports nothing heavy, since the workbook parser uses it."""

from datetime import timedelta
from numbers import Number
from typing import Any


def cell_text(value: Any) -> str:
    """A typed value as text that parses to the same value under either decimal mark."""
    if isinstance(value, str) or value is None:
        return value or ""
    if isinstance(value, timedelta):
        return f"PT{value.total_seconds()}S"
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    text = str(value.tolist() if getattr(value, "ndim", 0) else value)
    if not isinstance(value, Number):
        return text
    # 1.234 could be read as 1234, with a thousands separator, but 1.2340 cannot.
    return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")
