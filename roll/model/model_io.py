"""Saving and loading a model. It is a folder of JSON and safetensors, so loading runs no code."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import BaseModel

from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.drift.summary import Summary
from rolltune.roll.errors import InputError
from rolltune.roll.model import Model
from rolltune.roll.model.average_row import LevelShares
from rolltune.roll.model.predictor import Parts, Predictor, Valuation
from rolltune.roll.model.probability_curve import ProbabilityCurve
from rolltune.roll.model.restore import restore
from rolltune.roll.model.seen_rows import SeenRows
from rolltune.roll.model.valued import unvalued
from rolltune.roll.roc.target import Target
from rolltune.roll.scorers import OWN_SCORER

# Format 2 adds text, derived features, category codes, bags, members with encodings of their own,
# `seen_rows` and more about each column.
FORMAT_VERSION = 2
FILES = _DESCRIPTION, _WEIGHTS = "model.json", "weights.safetensors"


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
    # Many members share an encoding, so each has only a position in `other_preprocessors`.
    member_preprocessors: dict[str, int] = {}
    other_preprocessors: list[Preprocessor] = []
    seen_rows: SeenRows | None = None
    summary: Summary | None = None
    weight: str | None = None
    value: str | None = None
    valuation: Valuation | None = None
    probability_curve: ProbabilityCurve | None = None
    level_shares: LevelShares | None = None
    # For a user's own scorer: its seed, and its scores of fixed rows, which identify its code.
    scorer_seed: int = 0
    probe_scores: list[float] = []


def save_model(model: Model, folder: Path) -> None:
    parts = model.predictor.parts()
    fields = vars(model) | vars(parts)
    fields |= {"format_version": FORMAT_VERSION, "scorer": parts.kind}
    used = list(parts.member_preprocessors.values())
    distinct = [one for position, one in enumerate(used) if used.index(one) == position]
    positions = {name: distinct.index(one) for name, one in parts.member_preprocessors.items()}
    fields |= {"member_preprocessors": positions, "other_preprocessors": distinct}
    if parts.kind == OWN_SCORER:
        fields["scorer_seed"], fields["probe_scores"] = _probe(model.predictor)
    description = _Description(**fields).model_dump_json(indent=2)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _DESCRIPTION).write_text(description, "utf-8")
    (folder / _WEIGHTS).write_bytes(safetensors.numpy.save(parts.weights))


def load_model(folder: str | PathLike[str], *, scorer: Any = None) -> Model:
    """Load a saved model, which can then `predict` on a data frame or a file.

    Args:
        folder: The model's folder, such as `models/roll` in a job's output.
        scorer: The `scorer` that was given to `tune`, if the model uses one. No code is saved, so
            it must be given again.

    Raises:
        InputError: The folder holds no model, a damaged one, or one in a newer format. Or the model
            needs `scorer`, and that is missing or is not the one that it was tuned with.
    """
    folder = Path(folder)
    if not (folder / _DESCRIPTION).is_file():
        nested = sorted(folder.glob(f"models/*/{_DESCRIPTION}"))
        nested = nested or sorted(folder.glob(f"*/{_DESCRIPTION}"))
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
    saved = _Description.model_validate(stored)
    weights = safetensors.numpy.load_file(folder / _WEIGHTS)
    of_members = {n: saved.other_preprocessors[i] for n, i in saved.member_preprocessors.items()}
    parts = Parts(saved.scorer, weights, saved.preprocessor, of_members, saved.valuation)
    is_own = parts.kind == OWN_SCORER
    predictor = _with_code(parts, own_scorer, saved, folder) if is_own else restore(parts)
    return Model(predictor=predictor, **{n: v for n, v in saved if n in Model.__dataclass_fields__})


def _with_code(parts: Parts, given: Any, saved: _Description, folder: Path) -> Predictor:
    """Restore a predictor that uses the user's scorer, and check that `given` is that scorer."""
    if given is None:
        raise InputError(
            f"The model in {folder} was tuned with your own scorer. Load it in Python, "
            "with load_model(folder, scorer=...)."
        )
    from rolltune.roll.scorers.own_scorer import OwnScorer

    mismatch = f"scorer: It is not the one that the model in {folder} was tuned with."
    try:
        _, probed = _probe(predictor := restore(parts, OwnScorer(given, saved.scorer_seed)))
    except RuntimeError as error:
        raise InputError(f"{mismatch} {error}") from error
    if not np.allclose(probed, saved.probe_scores, atol=1e-3 * np.abs(probed).max()):
        raise InputError(f"{mismatch} With the saved weights it gives other scores.")
    return predictor


def _probe(predictor: Any) -> tuple[int, list[float]]:
    """The seed of a predictor's user-given module, and its scores of eight fixed rows."""
    predictor = unvalued(predictor)
    rows = np.sin(np.arange(8.0 * predictor.preprocessor.width)).reshape(8, -1)
    return predictor.scorer.own.seed, np.nan_to_num(predictor.scorer.scores(rows)[0]).tolist()
