"""A saved model is a folder of JSON and safetensors, so loading one runs no code."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import BaseModel

from rolltune.roll.data.preprocessing import Preprocessor
from rolltune.roll.errors import InputError
from rolltune.roll.model import Model
from rolltune.roll.scorers import OWN_SCORER, ScorerPack
from rolltune.roll.target import Target

FORMAT_VERSION = 1
_DESCRIPTION, _WEIGHTS = "model.json", "weights.safetensors"


class _Description(BaseModel):
    format_version: int
    method: str
    params: dict[str, Any]
    columns: list[str]
    label: str
    positive_label: str
    threshold: float
    guaranteed: bool
    target: Target
    confidence: float
    scorer: str
    preprocessor: Preprocessor


def save_model(model: Model, folder: Path) -> None:
    fields = vars(model) | {"format_version": FORMAT_VERSION, "scorer": model.scorer.kind}
    folder.mkdir(parents=True)
    (folder / _DESCRIPTION).write_text(_Description(**fields).model_dump_json(indent=2), "utf-8")
    (folder / _WEIGHTS).write_bytes(safetensors.numpy.save(model.scorer.weights))


def load_model(folder: str | PathLike[str], *, scorer: Any = None) -> Model:
    """Load the model in `folder`, such as `models/roll` in a job's output.

    One that was tuned with your own `scorer` needs that again, since no code is saved.
    """
    folder = Path(folder)
    if not (folder / _DESCRIPTION).is_file():
        nested = sorted(folder.glob(f"models/*/{_DESCRIPTION}")) or sorted(
            folder.glob(f"*/{_DESCRIPTION}")
        )
        hint = f" Try {' or '.join(str(path.parent) for path in nested)}." if nested else ""
        raise InputError(f"{folder} is not a model's folder: it has no {_DESCRIPTION}.{hint}")
    try:
        return _load(folder, scorer)
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, RuntimeError) as error:
        raise InputError(f"The model in {folder} is damaged: {error}") from error
    except safetensors.SafetensorError as error:
        raise InputError(f"{folder / _WEIGHTS} is damaged: {error}") from error


def _load(folder: Path, own_scorer: Any) -> Model:
    stored = json.loads((folder / _DESCRIPTION).read_bytes())
    if stored["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"The model in {folder} has format {stored['format_version']}, and this rolltune "
            f"reads up to format {FORMAT_VERSION}. Upgrade rolltune."
        )
    description = _Description.model_validate(stored)
    scorer = ScorerPack(description.scorer, safetensors.numpy.load_file(folder / _WEIGHTS))
    if scorer.kind == OWN_SCORER:
        if own_scorer is None:
            raise InputError(
                f"The model in {folder} was tuned with your own scorer. Load it in Python, "
                "with load_model(folder, scorer=...)."
            )
        from rolltune.roll.own_scorer import ModulePack, OwnScorer

        scorer = ModulePack(scorer.kind, scorer.weights, OwnScorer(own_scorer, seed=0))
    # Weights that do not fit the description should fail here, not at the first prediction.
    scorer.scores(np.zeros((1, description.preprocessor.width)))
    fields: dict[str, Any] = dict(description) | {"scorer": scorer}
    del fields["format_version"]
    return Model(**fields)
