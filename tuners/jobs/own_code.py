"""Giving a job the user's own scorer and loss, which only a caller in Python can do."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from rolltune.roll.data.encoding.encoder import own_scorer_encoding
from rolltune.roll.errors import InputError
from rolltune.roll.training.batches import batch_limits
from rolltune.roll.training.shared_setup import USUAL_UNITS
from rolltune.tuners.methods import METHODS, OWN_LOSS
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.preparation.problem import to_learn_from
from rolltune.tuners.space import Space
from rolltune.tuners.spec import WITH_LOSS, Spec


def spec_with_loss(given: Mapping[str, Any], loss: Any) -> Spec:
    """Parse a spec. With a `loss`, `own-loss` is one of its methods, and otherwise it cannot be."""
    if loss is None:
        return Spec.parse(given)
    methods = given.get("methods", Spec.model_fields["methods"].default)
    if isinstance(methods, str):
        methods = [methods]
    if isinstance(methods, Collection) and not isinstance(methods, Mapping):
        methods = [*methods, OWN_LOSS]
    return Spec.parse({**given, "methods": methods}, WITH_LOSS)


def with_own_code(job: PreparedJob, scorer: Any = None, loss: Any = None) -> PreparedJob:
    """The job with the user's scorer and loss, each of which is checked. Either may be None."""
    if scorer is not None:
        job = _with_scorer(job, scorer)
    return job if loss is None else _with_loss(job, loss)


def _with_scorer(job: PreparedJob, scorer: Any) -> PreparedJob:
    from rolltune.roll.scorers.own_scorer import OwnScorer

    scorers = {method: METHODS[method].scorer for method in job.spec.methods}
    if unable := [method for method, kind in scorers.items() if kind in ("network pair", "blend")]:
        raise InputError(f"scorer: {' and '.join(unable)} cannot use a scorer of your own.")
    if job.inputs.sparse:
        raise InputError("scorer: A scorer of your own needs dense rows, and X is wide and sparse.")
    if "network" not in scorers.values():
        raise InputError("scorer: None of the methods has a network. Add one, such as roll.")
    for method in (method for method, kind in scorers.items() if kind == "network"):
        if job.spec.domains(method)["width"] != USUAL_UNITS:
            raise InputError(f"space.{method}.width: A scorer of your own has its own width.")
    own = OwnScorer(scorer, job.spec.seed)
    rows = to_learn_from(job.spec, job.problem.rows)
    names = [c.name for c in job.inputs.columns if not c.optional and c.name in rows.features.frame]
    encoding = own_scorer_encoding(rows.features, rows.positive, names)
    own.build(encoding.width)
    return replace(job, problem=replace(job.problem, preprocessor=encoding, own_scorer=own))


def _with_loss(job: PreparedJob, loss: Any) -> PreparedJob:
    from rolltune.roll.training.own_loss import OwnLoss

    if OWN_LOSS not in job.spec.methods:
        return job
    domains, positive = job.spec.domains(OWN_LOSS), job.problem.rows.positive
    own = OwnLoss(loss, [name for name in domains if name not in METHODS[OWN_LOSS].tuned])
    negatives, positives = batch_limits(job.spec.objective.target)
    batch = min(negatives, int((~positive).sum())), min(positives, int(positive.sum()))
    own.check(Space(domains).nearest({}), *batch)
    return replace(job, problem=replace(job.problem, own_loss=own))
