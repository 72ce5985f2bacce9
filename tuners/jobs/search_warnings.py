"""The warnings about how the delivered models' searches went."""

from rolltune.tuners.methods import METHODS
from rolltune.tuners.methods.portfolio import portfolio_for
from rolltune.tuners.preparation import cautions
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.report.sentences import looks
from rolltune.tuners.results.versions import versions
from rolltune.tuners.scheduling.method_search import MethodSearch
from rolltune.tuners.scheduling.tuning import Tuning
from rolltune.tuners.space import Space
from rolltune.tuners.worker.tasks import Failure, Fitted


def search_warnings(job: PreparedJob, tuning: Tuning) -> list[str]:
    notes = _of_an_extension(job)
    notes += [note for search in tuning.searches.values() for note in _problems(search, job)]
    notes += _portfolio_problems(tuning)
    for search in tuning.searches.values():
        if isinstance(search.ending, Fitted) and search.best:
            notes += cautions.best_on_an_edge(job.spec, search.best, list(search.trials.values()))
    return notes


def _of_an_extension(job: PreparedJob) -> list[str]:
    if (extends := job.spec.extends) is None:
        return []
    notes = [
        f"{looks(job.spec)} If the earlier test figures led you to go on, these are optimistic. "
        "Confirm them on new rows."
    ]
    if extends.partial:
        notes.append(
            "The earlier job has no search.json, which version 0.1.0 did not write. Its rows were "
            "checked only by their file, counts and labels, and its trials' values may come from "
            "older training." + " The outer folds were searched anew." * bool(job.problem.outer)
        )
    elif extends.version != versions()["rolltune"]:
        notes.append(
            f"The earlier trials are from rolltune {extends.version}, which may train differently."
        )
    return notes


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
    if done < search.budget:
        notes.append(
            f"The time limit stopped {method} after {done} of {search.budget} trials, "
            "so the same seed may not give this result again."
        )
    elif done < job.spec.trials and _is_tuned_by_default(method, job):
        notes.append(f"The space of {method} has only {done} configuration(s), all of them tried.")
    return notes


def _portfolio_problems(tuning: Tuning) -> list[str]:
    endings = tuning.portfolio
    failed = {name: ending for name, ending in endings.items() if isinstance(ending, Failure)}
    notes = [f"The ensemble lacks its member {name}. {e.error}" for name, e in failed.items()]
    planned = portfolio_for(has_gpu=tuning.problem.has_gpu)
    if endings and (skipped := [name for name in planned if name not in endings]):
        notes.append(f"The time limit left {', '.join(skipped)} out of the ensemble.")
    return notes


def _is_tuned_by_default(method: str, job: PreparedJob) -> bool:
    objective = job.spec.objective
    return Space(METHODS[method].domains(objective.target, objective.metric, {})).size > 1
