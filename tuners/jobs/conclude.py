"""After tuning: set each model's threshold, score the test rows once, and compare."""

from functools import partial

import numpy as np

from rolltune.roll.errors import RolltuneError
from rolltune.roll.model import Model
from rolltune.roll.model.average_row import LevelShares, level_shares
from rolltune.roll.model.seen_rows import SeenRows
from rolltune.tuners.jobs.by_trial import by_trial
from rolltune.tuners.jobs.candidates import Candidates
from rolltune.tuners.jobs.device_warnings import device_warnings
from rolltune.tuners.jobs.explanation import explanation
from rolltune.tuners.jobs.judging import Judged, outer_tests, period_of, single_test
from rolltune.tuners.jobs.operating_points import operating_points
from rolltune.tuners.jobs.output import JobOutput
from rolltune.tuners.jobs.probabilities import delivered_curve, reliability
from rolltune.tuners.jobs.search_warnings import search_warnings
from rolltune.tuners.jobs.summaries import with_summaries
from rolltune.tuners.preparation import cautions
from rolltune.tuners.preparation.fingerprint import fingerprint
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.results import CURRENT_MODEL, Comparison, Figures, MethodResult, OuterFold
from rolltune.tuners.results.advice import advise
from rolltune.tuners.results.record import ScoredRows
from rolltune.tuners.results.search_record import SearchRecord
from rolltune.tuners.results.versions import versions
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.scheduling.tuning import Tuning
from rolltune.tuners.verdict.bootstrap import OUTER_FOLD_WIDENING
from rolltune.tuners.verdict.compare import compare_all
from rolltune.tuners.verdict.figures import model_figures, ranking_figures, slice_of
from rolltune.tuners.worker.tasks import Fitted


def conclude(job: PreparedJob, scheduler: Scheduler) -> JobOutput:
    tuning, spec, target = scheduler.delivered, job.spec, job.spec.objective.target
    warnings = search_warnings(job, tuning) + device_warnings(scheduler)
    if (delivered := Candidates.of(tuning, job.calibration)) is None:
        raise RolltuneError(" ".join(warnings))

    # Every choice is made by now. Only what follows sees the test rows.
    is_pooled = job.problem.outer is not None
    judged = (
        outer_tests(job, scheduler, delivered, warnings)
        if is_pooled
        else single_test(job, delivered)
    )
    test, scores, best = judged.rows, dict(judged.scores), delivered.best_among(judged.scores)
    seen, widening = SeenRows.of(job.problem.rows.features), OUTER_FOLD_WIDENING if is_pooled else 1
    shares = level_shares(job.problem.rows.features, job.problem.rows.weights)
    models = {method: _model(job, tuning, delivered, method, seen, shares) for method in scores}
    models = with_summaries(models, job, tuning, delivered, judged)
    figures = partial(
        model_figures, rows=test, prevalence=spec.prevalence, seed=spec.seed, widening=widening
    )
    results = {
        method: _method_result(scheduler, delivered, judged, model, figures(model, scores[method]))
        for method, model in models.items()
    }
    current = None
    if job.current_scores is not None:
        scores[CURRENT_MODEL] = job.current_scores[np.isin(job.test.numbers, test.numbers)]
        current = ranking_figures(scores[CURRENT_MODEL], test, target, spec.seed, widening)
    points = operating_points(
        best, delivered, judged, job.problem.rows.units(target.limits_positives)
    )
    (average,) = (point for point in points if (point.kind, point.rate) == ("average", target.rate))
    warnings += cautions.costly_margin(best, results[best], average, target, job.calibration)
    ranked = {method: models[method] for method in delivered.ranked if method in models}
    output = JobOutput(
        spec=spec,
        data=job.data.model_copy(update={"test_rows": len(test), "judged_rows": len(test)}),
        best_method=best,
        methods=results,
        baseline_score=current,
        comparisons=_comparisons(job, judged, scores, widening),
        operating_points=points,
        outer_folds=_outer_folds(job, judged, models[best].flags(scores[best]))
        if is_pooled
        else [],
        chosen_in_folds=None if judged.chosen is None else figures(models[best], judged.chosen),
        explanation=explanation(ranked, best, test, reliability(job, scheduler, judged, best)),
        value_alone=None
        if test.values is None
        else spec.objective.of_rows(test.values, test.positive, test.stakes),
        warnings=job.warnings + warnings,
        versions=versions(),
        table_name=job.table_name,
        trials=tuning.trials,
        search=SearchRecord(fingerprint=fingerprint(job), trials=scheduler.trials),
        models=models,
        test_scores=ScoredRows(
            test.numbers,
            test.positive,
            scores,
            judged.folds if is_pooled else None,
            test.weights,
            test.values,
        ),
    )
    return output.model_copy(update={"advice": advise(output)})


def _model(
    job: PreparedJob,
    tuning: Tuning,
    delivered: Candidates,
    method: str,
    seen: SeenRows,
    shares: LevelShares,
) -> Model:
    spec, best = job.spec, tuning.searches[method].best
    assert best is not None
    threshold = delivered.threshold(method, spec.objective.target)
    return Model(
        method=method,
        params=best.params,
        columns=job.columns,
        label=spec.label,
        positive_label=job.data.positive_label,
        classes=job.classes,
        group=spec.split.group,
        dataset=job.origin,
        threshold=threshold.value,
        guaranteed=threshold.guaranteed and job.may_guarantee,
        target=spec.objective.target,
        confidence=spec.threshold.confidence,
        inputs=job.inputs,
        predictor=delivered.predictors[method],
        seen_rows=seen,
        probability_curve=delivered_curve(job, tuning, delivered, method).as_stated(
            spec.prevalence
        ),
        level_shares=shares,
        weight=spec.weight,
        value=spec.value,
    )


def _method_result(
    scheduler: Scheduler, delivered: Candidates, judged: Judged, model: Model, figures: Figures
) -> MethodResult:
    tuning = scheduler.delivered
    search, members = tuning.searches[model.method], tuning.members.get(model.method)
    assert isinstance(search.ending, Fitted)
    used = members.used_by(search.ending) if members else None
    return MethodResult(
        **dict(figures),
        trials=len(search.trials),
        failed_trials=sum(trial.state == "failed" for trial in search.trials.values()),
        stopped_trials=sum(trial.state == "stopped" for trial in search.trials.values()),
        best_params=model.params,
        validation=delivered.validations[model.method],
        members=used,
        device=search.ending.device,
        member_devices=[tuning.fitted()[name].device for name in used] if used else None,
        by_trial=by_trial(model.method, scheduler, delivered, judged),
    )


def _comparisons(
    job: PreparedJob, judged: Judged, scores: dict[str, np.ndarray], widening: float
) -> list[Comparison]:
    objective, test = job.spec.objective, judged.rows
    return compare_all(
        scores,
        test.positive,
        objective,
        seed=job.spec.seed,
        groups=test.groups,
        stakes=test.stakes,
        can_compare=cautions.can_compare(objective, test),
        widening=widening,
        positives=None if job.has_test_table else job.data.positives,
    )


def _outer_folds(job: PreparedJob, judged: Judged, flags: np.ndarray) -> list[OuterFold]:
    rows, folds, found = judged.rows, judged.folds, []
    for number, part in judged.parts.items():
        name = str(number)
        if rows.times is not None:
            name = period_of(rows.times[part.positions], has_dates=job.has_dates)
        rates = dict(slice_of(name, flags, rows, folds == number))
        found.append(OuterFold(**rates, number=number, best_method=part.models.best_method))
    return found
