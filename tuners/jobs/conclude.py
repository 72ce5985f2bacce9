"""After tuning: set each model's threshold, score the test rows once, and compare."""

import numpy as np

from rolltune.roll.errors import RolltuneError
from rolltune.roll.model import Model
from rolltune.roll.model.blend import scores_of_all
from rolltune.roll.model.predictor import Predictor
from rolltune.roll.model.restore import restore
from rolltune.roll.model.seen_rows import SeenRows
from rolltune.roll.roc.thresholds import calibrate
from rolltune.tuners.jobs.output import JobOutput
from rolltune.tuners.methods import METHODS
from rolltune.tuners.methods.portfolio import PORTFOLIO
from rolltune.tuners.preparation import cautions
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.results import CURRENT_MODEL, MethodResult, Trial
from rolltune.tuners.results.advice import advise
from rolltune.tuners.results.record import ScoredRows
from rolltune.tuners.results.versions import versions
from rolltune.tuners.scheduling.choice import choose_method
from rolltune.tuners.scheduling.method_search import MethodSearch
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.space import Space
from rolltune.tuners.verdict.compare import compare_all
from rolltune.tuners.verdict.figures import model_figures, ranking_figures
from rolltune.tuners.worker.tasks import Failure, Fitted


def conclude(job: PreparedJob, scheduler: Scheduler) -> JobOutput:
    searches, spec, target = scheduler.searches, job.spec, job.spec.objective.target
    problems = [note for search in searches.values() for note in _problems(search, job)]
    seen = SeenRows.of(job.problem.rows.features, [job.calibration.features, job.test.features])
    predictors = _predictors(scheduler)
    models = {
        method: _calibrated_model(job, best, predictors[method], scores, seen)
        for method, scores in scores_of_all(predictors, job.calibration.features).items()
        if (best := searches[method].best)
    }
    problems += _portfolio_problems(scheduler)
    if not models:
        raise RolltuneError(" ".join(problems))
    best_method, validations = choose_method(scheduler)

    # Every choice is made by now. Only what follows sees the test rows.
    test = job.test
    scores = scores_of_all(predictors, test.features)
    results = {
        method: _method_result(scheduler, validations[method], model, scores[method], job)
        for method, model in models.items()
    }
    current = None
    if job.current_scores is not None:
        scores[CURRENT_MODEL] = job.current_scores
        current = ranking_figures(job.current_scores, test, target, spec.seed)
    for search in (searches[method] for method in models):
        assert search.best is not None
        problems += cautions.best_on_an_edge(spec, search.best, list(search.trials.values()))
    problems += cautions.costly_margin(best_method, results[best_method], target, job.calibration)
    output = JobOutput(
        spec=spec,
        data=job.data,
        best_method=best_method,
        methods=results,
        baseline_score=current,
        comparisons=compare_all(
            scores,
            test.positive,
            spec.objective,
            seed=spec.seed,
            groups=test.groups,
            can_compare=job.can_compare,
        ),
        warnings=job.warnings + problems,
        versions=versions(),
        table_name=job.table_name,
        trials=[trial for s in searches.values() for _, trial in sorted(s.trials.items())],
        models=models,
        test_scores=ScoredRows(test.numbers, test.positive, scores),
    )
    return output.model_copy(update={"advice": advise(output)})


def _problems(search: MethodSearch, job: PreparedJob) -> list[str]:
    """The warnings about one method's search, such as failed trials or a time limit."""
    method, done = search.method, len(search.trials)
    if isinstance(search.ending, Failure):
        return [f"{method} has no model. {search.ending.error}"]
    notes = []
    if errors := [trial.error for _, trial in sorted(search.trials.items()) if trial.error]:
        notes.append(f"{len(errors)} of the {done} trials of {method} failed. {errors[0]}")
    if search.lost_trials:
        notes.append(
            f"On resuming, {search.lost_trials} earlier trial(s) of {method} could not be used: "
            "another version of rolltune, or another processor, proposes other configurations."
        )
    if search.sizer.has_shrunk:
        notes.append(
            f"A pack of {method} ran out of memory or lost its worker, and was split, "
            "so the same seed may not give this result again."
        )
    on_cpu = sorted({str(trial.node) for trial in search.trials.values() if trial.device == "cpu"})
    if on_cpu and job.spec.resources.gpus and "cuda" in METHODS[method].devices:
        notes.append(f"{method} ran on the CPU of {', '.join(on_cpu)}, where torch finds no GPU.")
    if done < search.budget:
        notes.append(
            f"The time limit stopped {method} after {done} of {search.budget} trials, "
            "so the same seed may not give this result again."
        )
    elif done < job.spec.trials and _is_tuned_by_default(method, job):
        notes.append(f"The space of {method} has only {done} configuration(s), all of them tried.")
    return notes


def _portfolio_problems(scheduler: Scheduler) -> list[str]:
    endings = scheduler.portfolio
    failed = {name: ending for name, ending in endings.items() if isinstance(ending, Failure)}
    notes = [f"The ensemble lacks its member {name}. {e.error}" for name, e in failed.items()]
    if endings and (skipped := [name for name in PORTFOLIO if name not in endings]):
        notes.append(f"The time limit left {', '.join(skipped)} out of the ensemble.")
    return notes


def _is_tuned_by_default(method: str, job: PreparedJob) -> bool:
    objective = job.spec.objective
    return Space(METHODS[method].domains(objective.target, objective.metric, {})).size > 1


def _predictors(scheduler: Scheduler) -> dict[str, Predictor]:
    """The predictor of each method that has one. A blend shares its members with the others."""
    own = scheduler.problem.own_scorer
    found = {name: restore(fitted.parts, own) for name, fitted in scheduler.fitted().items()}
    for method, members in scheduler.members.items():
        if isinstance(combination := scheduler.searches[method].ending, Fitted):
            found[method] = members.blend(combination, found)
    return {method: found[method] for method in scheduler.searches if method in found}


def _calibrated_model(
    job: PreparedJob, best: Trial, predictor: Predictor, scores: np.ndarray, seen: SeenRows
) -> Model:
    spec = job.spec
    threshold = calibrate(
        scores,
        spec.objective.target,
        spec.threshold.confidence,
        job.calibration.groups,
    )
    return Model(
        method=best.method,
        params=best.params,
        columns=job.columns,
        label=spec.label,
        positive_label=job.data.positive_label,
        classes=job.classes,
        group=spec.split.group,
        dataset=job.origin,
        threshold=threshold.value,
        guaranteed=threshold.guaranteed and not spec.voids_guarantee,
        target=spec.objective.target,
        confidence=spec.threshold.confidence,
        inputs=job.inputs,
        predictor=predictor,
        seen_rows=seen,
    )


def _method_result(
    scheduler: Scheduler, validation: float, model: Model, scores: np.ndarray, job: PreparedJob
) -> MethodResult:
    spec, search = job.spec, scheduler.searches[model.method]
    members = scheduler.members.get(model.method)
    assert isinstance(search.ending, Fitted)
    return MethodResult(
        **dict(model_figures(model, scores, job.test, prevalence=spec.prevalence, seed=spec.seed)),
        trials=len(search.trials),
        failed_trials=sum(trial.state == "failed" for trial in search.trials.values()),
        stopped_trials=sum(trial.state == "stopped" for trial in search.trials.values()),
        best_params=model.params,
        validation=validation,
        members=members.used_by(search.ending) if members else None,
    )
