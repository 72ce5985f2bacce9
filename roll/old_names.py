"""Keeps old pickles loading. A pickle names each class by the module that held it at the time."""

import sys
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# Maps a released module, or one name in it, to its present location under `rolltune`.
_MOVED = {
    "roll.bandwidth": "roll.losses.bandwidth",
    "roll.blend": "roll.model.blend",
    "roll.blend.BlendPack": "roll.scorers.ScorerPack",
    "roll.data.encodings": "roll.data.encoding.encodings",
    "roll.data.preprocessing": "roll.data.encoding.preprocessing",
    "roll.data.schema": "roll.data.columns.schema",
    "roll.embedding": "roll.scorers.embedding",
    "roll.narrowing": "roll.scorers.narrowing",
    "roll.own_scorer": "roll.scorers.own_scorer",
    "roll.smoothing": "roll.losses.smoothing",
    "roll.target": "roll.roc.target",
    "roll.trees": "roll.scorers.trees",
    "tuners.output": "tuners.jobs.output",
    "tuners.output.ScoredRows": "tuners.results.record.ScoredRows",
}


class _OldModules:
    """An import hook that makes the old modules in `_MOVED` importable."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        is_moved = name.startswith("rolltune.") and name.partition(".")[2] in _MOVED
        return ModuleSpec(name, self) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None: ...

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.partition(".")[2]
        vars(module)["__getattr__"] = lambda name: resolve_name(
            "rolltune." + _MOVED.get(f"{old}.{name}", f"{_MOVED[old]}.{name}")
        )


def with_new_fields(model: Any, state: dict[str, Any]) -> dict[str, Any]:
    """A pydantic model's pickled state, with the defaults of the fields that it had not then."""
    return state | {"__dict__": vars(model.model_construct(**state["__dict__"]))}


sys.meta_path.append(_OldModules())
