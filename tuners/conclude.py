"""After the sweep: set each model's threshold, score the test rows once, and compare."""

from dataclasses import replace

import numpy as np
import safetensors.numpy
from scipy.special import betaincinv

from rolltune.roll.errors import RolltuneError
from rolltune.roll.metrics import METRICS
from rolltune.roll.model import Model, score_features
from rolltune.roll.scorers import OWN_SCORER, ScorerPack
from rolltune.roll.thresholds import calibrate
from rolltune.tuners.compare import compare_to_baseline
from rolltune.tuners.method_search import MethodSearch
from rolltune.tuners.methods import METHODS
from rolltune.tuners.output import JobOutput, ScoredRows
from rolltune.tuners.prepare import PreparedJob
from rolltune.tuners.results import MethodResult, Rate, Trial
from rolltune.tuners.rounds import ranking
from rolltune.tuners.sweep import Sweep
from rolltune.tuners.tasks import Failure, Fitted

_COSTLY_MARGIN = 0.25


def conclude(job: PreparedJob, sweep: Sweep) -> JobOutput:
    searches = sweep.searches
    problems = [note for search in searches.values() for note in _problems(search, job)]
    best: dict[str, Trial] = {}
    models: dict[str, Model] = {}
    for method, search in searches.items():
        if isinstance(search.ending, Fitted) and (trial := search.best):
            best[method] = trial
            models[method] = _calibrated_model(job, trial, search.ending)
    if not models:
        raise RolltuneError(" ".join(problems))

    # Every choice is made by now. Only what follows sees the test rows.
    best_method = min(best, key=lambda m: ranking(job.spec.objective, best[m].value, best[m].auc))
    test = job.test
    scores = {
        method: score_features(model.preprocessor, model.scorer, test.features)
        for method, model in models.items()
    }
    results = {
        method: _method_result(searches[method], best[method], model, scores[method], job)
        for method, model in models.items()
    }
    return JobOutput(
        spec=job.spec,
        data=job.data,
        best_method=best_method,
        methods=results,
        comparisons=compare_to_baseline(
            scores,
            test.positive,
            job.spec.objective,
            seed=job.spec.seed,
            can_compare=job.can_compare,
        ),
        warnings=job.warnings + problems + _costly_margin(best_method, results[best_method], job),
        trials=[trial for s in searches.values() for _, trial in sorted(s.trials.items())],
        models=models,
        test_scores=ScoredRows(test.numbers, test.positive, scores),
    )


def _problems(search: MethodSearch, job: PreparedJob) -> list[str]:
    method, done = search.method, len(search.trials)
    if isinstance(search.ending, Failure):
        return [f"{method} has no model. {search.ending.error}"]
    notes = []
    if errors := [trial.error for _, trial in sorted(search.trials.items()) if trial.error]:
        notes.append(f"{len(errors)} of the {done} trials of {method} failed. {errors[0]}")
    if search.sizer.has_shrunk:
        notes.append(
            f"A pack of {method} ran out of memory or lost its worker, and was split, "
            "so the same seed may not give this result again."
        )
    if done < search.budget:
        notes.append(
            f"The time limit stopped {method} after {done} of {search.budget} trials, "
            "so the same seed may not give this result again."
        )
    elif done < job.spec.trials and METHODS[method].is_tuned(job.spec.objective.target):
        notes.append(f"The space of {method} has only {done} configuration(s), all of them tried.")
    return notes


def _costly_margin(method: str, result: MethodResult, job: PreparedJob) -> list[str]:
    """With few calibration rows, one outlier among them can set a threshold of little use."""
    target = job.spec.objective.target
    rate = "tpr" if target.kind == "fpr" else "fpr"
    delivered, possible = result.test[rate], result.test[f"{rate}_at_{target.kind}"]
    lost = possible - delivered if rate == "tpr" else delivered - possible
    if not result.guaranteed or lost < _COSTLY_MARGIN:
        return []
    return [
        f"The guarantee is costly: on the test rows, the threshold of {method} gives "
        f"{rate.upper()} {delivered:.2f}, where {possible:.2f} was possible at {target}. "
        f"It rests on {len(job.calibration):,} calibration {target.limited_class}s. "
        "More of them, or a lower threshold.confidence, would narrow the gap."
    ]


def _calibrated_model(job: PreparedJob, best: Trial, fitted: Fitted) -> Model:
    spec, preprocessor = job.spec, job.problem.preprocessor
    scorer = ScorerPack(fitted.scorer, safetensors.numpy.load(fitted.weights))
    if (own := job.problem.own_scorer) and scorer.kind == OWN_SCORER:
        scorer = replace(own.start(preprocessor.width), weights=scorer.weights)
    threshold = calibrate(
        score_features(preprocessor, scorer, job.calibration.features),
        spec.objective.target,
        spec.threshold.confidence,
    )
    return Model(
        method=best.method,
        params=best.params,
        columns=job.columns,
        label=spec.label,
        positive_label=job.data.positive_label,
        threshold=threshold.value,
        guaranteed=threshold.guaranteed,
        target=spec.objective.target,
        confidence=spec.threshold.confidence,
        preprocessor=preprocessor,
        scorer=scorer,
    )


def _method_result(
    search: MethodSearch, best: Trial, model: Model, scores: np.ndarray, job: PreparedJob
) -> MethodResult:
    assert best.value is not None
    negatives, positives = scores[~job.test.positive], scores[job.test.positive]
    caught, false_alarms = _rate(model.flags(positives)), _rate(model.flags(negatives))
    metrics = {
        name: metric.measure(negatives, positives, model.target.rate)
        for name, metric in METRICS.items()
        if model.target.kind in metric.targets
    }
    return MethodResult(
        trials=len(search.trials),
        failed_trials=sum(trial.state == "failed" for trial in search.trials.values()),
        stopped_trials=sum(trial.state == "stopped" for trial in search.trials.values()),
        best_params=best.params,
        validation=best.value,
        threshold=model.threshold,
        guaranteed=model.guaranteed,
        test=metrics
        | {"tpr": caught.flagged / caught.rows, "fpr": false_alarms.flagged / false_alarms.rows},
        test_positives=caught,
        test_negatives=false_alarms,
    )


def _rate(flags: np.ndarray) -> Rate:
    """The Clopper-Pearson interval."""
    flagged, passed = int(flags.sum()), int(len(flags) - flags.sum())
    low = betaincinv(flagged, passed + 1, 0.025) if flagged else 0
    high = betaincinv(flagged + 1, passed, 0.975) if passed else 1
    return Rate(flagged=flagged, rows=len(flags), low=low, high=high)
