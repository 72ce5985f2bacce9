"""A saved model is a folder of JSON and safetensors, so loading one runs no code."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import BaseModel

from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.errors import InputError
from rolltune.roll.model import Model
from rolltune.roll.model.blend import restore_pack
from rolltune.roll.roc.target import Target
from rolltune.roll.scorers import OWN_SCORER, ScorerPack

FORMAT_VERSION = 1
_DESCRIPTION, _WEIGHTS = "model.json", "weights.safetensors"


class _Description(BaseModel):
    format_version: int
    method: str
    params: dict[str, Any]
    columns: list[str]
    label: str
    positive_label: str
    classes: list[str]
    group: str | None
    dataset: str | None
    recalibrated_on: str | None
    threshold: float
    guaranteed: bool
    target: Target
    confidence: float
    scorer: str
    inputs: Schema
    preprocessor: Preprocessor
    # For a user's own scorer: its seed, and its scores of `_probe_rows`, to know it again by.
    scorer_seed: int = 0
    probe_scores: list[float] = []


def save_model(model: Model, folder: Path) -> None:
    fields = vars(model) | {"format_version": FORMAT_VERSION, "scorer": model.scorer.kind}
    if own := getattr(model.scorer, "own", None):
        probed = model.scorer.scores(_probe_rows(model.preprocessor.width))[0]
        fields |= {"scorer_seed": own.seed, "probe_scores": np.nan_to_num(probed).tolist()}
    folder.mkdir(parents=True, exist_ok=True)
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
    scorer = restore_pack(description.scorer, safetensors.numpy.load_file(folder / _WEIGHTS))
    if scorer.kind == OWN_SCORER:
        scorer = _with_code(scorer, own_scorer, description, folder)
    # Weights that do not fit the description should fail here, not at the first prediction.
    scorer.scores(np.zeros((1, description.preprocessor.width)))
    fields: dict[str, Any] = dict(description) | {"scorer": scorer}
    del fields["format_version"], fields["scorer_seed"], fields["probe_scores"]
    return Model(**fields)


def _with_code(
    saved: ScorerPack, given: Any, description: _Description, folder: Path
) -> ScorerPack:
    if given is None:
        raise InputError(
            f"The model in {folder} was tuned with your own scorer. Load it in Python, "
            "with load_model(folder, scorer=...)."
        )
    from rolltune.roll.scorers.own_scorer import ModulePack, OwnScorer

    scorer = ModulePack(saved.kind, saved.weights, OwnScorer(given, description.scorer_seed))
    mismatch = f"scorer: It is not the one that the model in {folder} was tuned with."
    try:
        probed = np.nan_to_num(scorer.scores(_probe_rows(description.preprocessor.width))[0])
    except RuntimeError as error:
        raise InputError(f"{mismatch} {error}") from error
    if not np.allclose(probed, description.probe_scores, atol=1e-3 * np.abs(probed).max()):
        raise InputError(f"{mismatch} With the saved weights it gives other scores.")
    return scorer


def _probe_rows(width: int) -> np.ndarray:
    return np.sin(np.arange(8.0 * width)).reshape(8, width)
