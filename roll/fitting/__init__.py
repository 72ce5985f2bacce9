"""The methods' training functions. Each maps rows, a context and configurations to a pack."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

Configurations = Sequence[Mapping[str, Any]]


def column(configurations: Configurations, name: str) -> np.ndarray:
    """One parameter's value in each configuration."""
    return np.array([c[name] for c in configurations], dtype=np.float64)
