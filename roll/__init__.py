"""Learning: the ROLL loss, scikit-learn estimators, and the models that rolltune saves."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rolltune.roll import old_names  # noqa: F401 (installs its import hook)
from rolltune.roll.errors import InputError, RolltuneError

if TYPE_CHECKING:
    from rolltune.roll.estimators import CostSensitiveLR, ROLLClassifier
    from rolltune.roll.losses.roll_module import ROLLLoss
    from rolltune.roll.model.model_io import load_model

__all__ = [
    "CostSensitiveLR",
    "InputError",
    "ROLLClassifier",
    "ROLLLoss",
    "RolltuneError",
    "load_model",
]

# Loaded on first use, so that importing the package does not import torch.
_MODULES = {
    "CostSensitiveLR": "estimators",
    "ROLLClassifier": "estimators",
    "ROLLLoss": "losses.roll_module",
    "load_model": "model.model_io",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
