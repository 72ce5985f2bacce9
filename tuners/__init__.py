"""Search: tune the methods on a table, and compare them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rolltune.tuners.in_memory import tune

__all__ = ["tune"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that importing the package does not import pandas or torch.
    if name != "tune":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rolltune.tuners.in_memory import tune

    return tune
