"""The parameters, metrics and description to log for each kind of MLflow run."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from rolltune.tuners.report import sentences
from rolltune.tuners.results import MethodResult, Result, Trial
from rolltune.tuners.results.advice import advise
from rolltune.tuners.results.curves import roc_curve
from rolltune.tuners.results.record import ScoredRows

_ROC_POINTS = 60
LONGEST_NOTE = 5000
_MOST_VERDICTS = 20


@dataclass(frozen=True)
class Contents:
    """What to log to one run. Each of `curves` is a metric's values by step."""

    params: Mapping[str, Any] = field(default_factory=dict)
    metrics: Mapping[str, float | None] = field(default_factory=dict)
    curves: Mapping[str, Mapping[int, float]] = field(default_factory=dict)
    tags: Mapping[str, str] = field(default_factory=dict)
    description: str | None = None


def as_key(name: str) -> str:
    """A key that MLflow accepts for a metric or a parameter. Other names give other keys."""
    plain = re.sub(r"[^\w. -]|^\.", "_", name, flags=re.ASCII)[:200]
    return plain if plain == name else f"{plain} {sha256(name.encode()).hexdigest()[:6]}"


def test_key(method: str) -> str:
    """The key of a method's figure in the job's objective, on a run that has several methods."""
    return as_key(f"{method}_test")


def as_code(text: str) -> str:
    """Indent text as a Markdown code block, since an error may quote the user's text."""
    return "\n".join(f"    {line}" for line in text.splitlines())


def of_trial(trial: Trial) -> Contents:
    means = {"validation": trial.value, "validation_auc": trial.auc, "nearby": trial.nearby}
    folds = {f"fold_{n}": value for n, value in enumerate(trial.fold_values or (), start=1)}
    return Contents(trial.params, means | folds, description=trial.error)


def of_spec(spec: Mapping[str, Any]) -> Contents:
    params = {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in spec.items()
        if value is not None
    }
    return Contents(params)


def of_method(result: Result, method: str, test: ScoredRows) -> Contents:
    found, target = result.methods[method], result.spec.objective.target
    comparisons = [c for c in result.comparisons if c.method == method]
    differences = {
        f"vs_{comparison.baseline}_{part}": getattr(comparison, part)
        for comparison in comparisons
        for part in ("difference", "low", "high")
    }
    budget = [target.rate] if target.kind == "fpr" else []
    fprs, tprs = roc_curve(*test.classes(method), _ROC_POINTS, budget, test.class_weights())
    curves = {"roc_fpr": fprs, "roc_tpr": tprs}
    if test.values is not None:
        by_value = test.class_weights(by_value=True)
        _, curves["roc_value"] = roc_curve(*test.classes(method), _ROC_POINTS, budget, by_value)
    in_words = [sentences.verdict(comparison, result) for comparison in comparisons]
    return Contents(
        found.best_params,
        _figures(found) | differences,
        {name: dict(enumerate(curve.tolist())) for name, curve in curves.items()},
        tags={"rolltune.device": found.device} if found.device else {},
        description="\n\n".join([*in_words, f"It {sentences.in_counts(found)}."]),
    )


def of_result(result: Result) -> Contents:
    """The contents of a succeeded job's run.

    MLflow renders the description as Markdown, so it includes no text from the user.
    """
    main = sentences.main_comparison(result)
    ordered = sorted(result.comparisons, key=lambda comparison: comparison != main)
    paragraphs = [
        f"**{sentences.action(result)}.** {sentences.grounds(result)}",
        sentences.other_threshold(result),
        f"**{sentences.headline(result)}**",
        sentences.to_decide(result),
        *(sentences.verdict(comparison, result) for comparison in ordered[:_MOST_VERDICTS]),
        sentences.procedure(result),
        sentences.teacher(result),
        f"report.html, among the artifacts, has the rest, with {len(result.warnings)} warning(s).",
    ]
    metric = result.spec.objective.metric
    each = {test_key(name): found.test[metric] for name, found in result.methods.items()}
    return Contents(
        {"best_method": result.best_method},
        _figures(result.methods[result.best_method]) | each,
        {
            f"outer_fold_{name}": {
                fold.number: rate
                for fold in result.outer_folds
                if (rate := getattr(fold, name)) is not None
            }
            for name in ("tpr", "fpr")
        },
        tags={f"version.{name}": version for name, version in result.versions.items()}
        | {"advice": advise(result).action},
        description="\n\n".join(filter(None, paragraphs)),
    )


def _figures(method: MethodResult) -> dict[str, float]:
    test = {f"test_{name}": value for name, value in method.test.items()}
    return test | {
        "validation": method.validation,
        "threshold": method.threshold,
        "test_caught": method.test_positives.flagged,
        "test_false_alarms": method.test_negatives.flagged,
    }
