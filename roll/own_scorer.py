"""A user's torch module as the scorer. Any module works, so each is trained by itself."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import cloudpickle
import numpy as np
import torch
from torch import Tensor
from torch.func import functional_call

from rolltune.roll.batches import Batches
from rolltune.roll.errors import InputError
from rolltune.roll.local_code import dumps_with_local_code
from rolltune.roll.scorers import OWN_SCORER, ScorerPack, Weights
from rolltune.roll.trainer import Recipe, train_weights

_SCORED_AT_ONCE = 8192


class OwnScorer:
    """A module, or a function from the number of encoded features to a new one."""

    def __init__(
        self, given: torch.nn.Module | Callable[[int], torch.nn.Module], seed: int
    ) -> None:
        self._given, self.seed = given, seed

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers do not have the user's own files, so code from there travels with the job."""
        return _unpickled, (dumps_with_local_code(self._given), self.seed)

    def build(self, width: int) -> torch.nn.Module:
        """A new module on the CPU, the same each time, which is known to score rows."""
        try:
            with self.seeded(), torch.no_grad():
                given = self._given
                module = (
                    copy.deepcopy(given) if isinstance(given, torch.nn.Module) else given(width)
                )
                shape = tuple(module.to("cpu", torch.float32).eval()(torch.zeros(3, width)).shape)
        except Exception as error:
            raise InputError(
                f"scorer: It must be a torch module for rows of {width} encoded features, or a "
                f"function from that number to one. It raised {type(error).__name__}: {error}"
            ) from error
        if shape not in ((3,), (3, 1)):
            raise InputError(f"scorer: It must give one score a row, but 3 rows gave {shape}.")
        if not any(parameter.requires_grad for parameter in module.parameters()):
            raise InputError("scorer: It has no parameter to train.")
        return module

    def start(self, width: int) -> "ModulePack":
        return ModulePack(OWN_SCORER, _weights_of(self.build(width)), self)

    @contextmanager
    def seeded(self) -> Iterator[None]:
        """For first weights and for dropout. The caller's random state is put back."""
        with torch.random.fork_rng(devices=[0] if torch.cuda.is_initialized() else []):
            torch.manual_seed(self.seed)
            yield


@dataclass(frozen=True)
class ModulePack(ScorerPack):
    """Its weights are the module's state, buffers included."""

    own: OwnScorer

    def module(self, index: int, width: int) -> torch.nn.Module:
        module = self.own.build(width)
        module.load_state_dict({name: torch.tensor(w[index]) for name, w in self.weights.items()})
        return module

    @torch.no_grad()
    def scores(self, features: np.ndarray) -> np.ndarray:
        scores = np.empty((len(self), len(features)), np.float32)
        for index in range(len(self)):
            module = self.module(index, features.shape[1])
            for start in range(0, len(features), _SCORED_AT_ONCE):
                rows = torch.tensor(features[start : start + _SCORED_AT_ONCE], dtype=torch.float32)
                scores[index, start : start + len(rows)] = module(rows).numpy().ravel()
        return scores


def train_module(
    start: ModulePack, recipe: Recipe, features: Tensor, batches: Batches
) -> ModulePack:
    """`train_weights` for the single module `start`."""
    module = start.module(0, features.shape[1]).to(features.device).train()
    trained = {name: p for name, p in module.named_parameters() if p.requires_grad}

    def score(weights: Weights, rows: Tensor) -> Tensor:
        single = {name: weight[0] for name, weight in weights.items()}
        return functional_call(module, single, rows).reshape(1, -1)

    with start.own.seeded():
        first = {name: start.weights[name] for name in trained}
        found = train_weights(first, score, recipe, features, batches)
    for name, parameter in trained.items():
        parameter.data = found[name][0]
    return replace(start, weights=_weights_of(module))


def _weights_of(module: torch.nn.Module) -> dict[str, np.ndarray]:
    return {name: t.numpy(force=True)[None].copy() for name, t in module.state_dict().items()}


def _unpickled(given: bytes, seed: int) -> OwnScorer:
    return OwnScorer(cloudpickle.loads(given), seed)
