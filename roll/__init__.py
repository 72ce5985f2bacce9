"""Learning: the ROLL loss, and the models that rolltune saves."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rolltune.roll.errors import InputError, RolltuneError
    from rolltune.roll.losses.roll import ROLLLoss
    from rolltune.roll.model_io import load_model

__all__ = ["InputError", "ROLLLoss", "RolltuneError", "load_model"]

# Loaded on first use, so that importing the package does not import torch.
_MODULES = {
    "InputError": "errors",
    "ROLLLoss": "losses.roll",
    "RolltuneError": "errors",
    "load_model": "model_io",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
