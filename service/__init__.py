"""The REST service and its client, the job store, MLflow tracking, and the command line."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rolltune.service.client import Client

__all__ = ["Client"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts at once.
    if name != "Client":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rolltune.service.client import Client

    return Client
