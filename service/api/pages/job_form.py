"""The form for a job or a sweep: from its fields to a spec, and from an earlier job's spec back."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from typing import Any

from pydantic import Field
from starlette.datastructures import ImmutableMultiDict

from rolltune.roll.errors import InputError
from rolltune.roll.roc.metrics import VALUE_AT_FPR
from rolltune.service.api.pages.forms import READING, UNKNOWN_KEY, Form
from rolltune.service.store.schema import JobRow
from rolltune.tuners.methods import METHOD_SETS
from rolltune.tuners.space.strict_model import StrictModel
from rolltune.tuners.spec import Objective, SearcherName, Share, Spec
from rolltune.tuners.spec.merging import merged
from rolltune.tuners.sweeps.grid import MOST_JOBS, SweepSpec, as_text

# Each column has a field, named with this and the column's name.
KIND = "kind:"
IGNORED = "ignored"

# The fields that hold one key of the spec each.
_PLAIN = (
    *("name", "label", "positive", "objective.fpr", "objective.tpr", "threshold.kind", "trials"),
    *("searcher", "time_limit_s", "seed", "priority", "split.group", "split.time", "weight"),
    *("value", "baseline_score", "by", *READING),
)
_OF_A_SWEEP = "budgets", "seeds", "searchers", "tables"
_FIELDS = *_PLAIN, *_OF_A_SWEEP, "methods", "more"
_OTHER_KEYS = dict.fromkeys([*Spec.model_fields, UNKNOWN_KEY], "more") | {
    **dict.fromkeys(("kinds", "ignore"), "columns"),
    **{name: name for name in _OF_A_SWEEP},
    "objective": "objective.fpr",
    "objective.metric": "more",
}
# Another table of a sweep may lack some columns, and may be in another format.
_OF_THE_TABLE = "dataset", "kinds", "ignore", *READING
_IMPLIED_METRICS = "tpr_at_fpr", "fpr_at_tpr", VALUE_AT_FPR


class _Axes(StrictModel):
    budgets: list[Share]
    seeds: int = Field(default=1, ge=1, le=MOST_JOBS)
    searchers: list[SearcherName]
    tables: list[str]


def new_form() -> Form:
    return Form(ImmutableMultiDict({"objective.fpr": str(Objective.parse({}).fpr)}))


def form_like(job: JobRow) -> Form:
    """The form that asks what an earlier job did. Keys that have no field go into `more`."""
    keys = dict(_dotted(job.request or _less_defaults(Spec.stored(job.spec))))
    for key in ("format_version", "dataset", "extends"):
        keys.pop(key, None)
    if keys.get("objective.metric") in _IMPLIED_METRICS:
        del keys["objective.metric"]
    values = {key: as_text(keys.pop(key)) for key in _PLAIN if key in keys}
    if methods := keys.pop("methods", None):
        sets = [name for name, members in METHOD_SETS.items() if members == methods]
        values["methods"] = ",".join(sets or methods)
    kinds = keys.pop("kinds", {}) | dict.fromkeys(keys.pop("ignore", []), IGNORED)
    values |= {KIND + column: kind for column, kind in kinds.items()}
    if keys:
        values["more"] = json.dumps(merged(keys), indent=2, ensure_ascii=False)
    return Form(ImmutableMultiDict(values))


def catching_errors(form: Form) -> AbstractContextManager[None]:
    """An error in a key that only `more` gives stands there, and not beside its empty field."""
    in_more: Collection[str] = ()
    with suppress(InputError):
        in_more = dict(_dotted(_more_keys(form.get("more")))).keys() - form.filled(_FIELDS).keys()
    fields = [name for name in _FIELDS if name not in in_more]
    return form.catching(fields, _OTHER_KEYS | dict.fromkeys(in_more, "more"))


def chosen_kinds(form: Form) -> dict[str, str]:
    fields = ((key, kind) for key, kind in form.values.items() if key.startswith(KIND) and kind)
    return {key.removeprefix(KIND): kind for key, kind in fields}


def spec_keys(form: Form, dataset_id: str) -> dict[str, Any]:
    """The form as a spec's keys, not yet validated."""
    typed: dict[str, Any] = form.filled(_PLAIN) | {"dataset": dataset_id}
    if methods := form.get("methods"):
        typed["methods"] = methods.split(",")
    kinds, more = chosen_kinds(form), _more_keys(form.get("more"))
    if ignored := [column for column, kind in kinds.items() if kind == IGNORED]:
        others = more.get("ignore", [])
        typed["ignore"] = ignored + (others if isinstance(others, list) else [others])
    if corrected := {column: kind for column, kind in kinds.items() if kind != IGNORED}:
        typed["kinds"] = corrected
    return merged(more, typed)


def sweep_of(
    form: Form, spec: Spec, table_name: str, columns_of: Callable[[str], Collection[str]]
) -> SweepSpec | None:
    """The sweep that varies the spec, or None if the form asks for a lone job."""
    if not any(form.get(name).strip() for name in _OF_A_SWEEP):
        return None
    lists = {name: form.values.getlist(name) for name in ("searchers", "tables")}
    budgets = form.get("budgets").replace(",", " ").split()
    axes = _Axes.parse(form.filled(["seeds"]) | lists | {"budgets": budgets})
    base = spec.model_dump(mode="json", exclude_unset=True)
    own = {key: base.pop(key) for key in _OF_THE_TABLE if key in base}
    grid: dict[str, list[Any]] = {
        "dataset": [own, *(_other_table(spec, id_, {*columns_of(id_)}) for id_ in axes.tables)],
        f"objective.{spec.objective.target.kind}": axes.budgets,
        "searcher": axes.searchers,
        "seed": [*range(spec.seed, spec.seed + axes.seeds)] if axes.seeds > 1 else [],
    }
    grid = {key: values for key, values in grid.items() if values}
    return SweepSpec.parse({"name": base.pop("name", table_name), "base": base, "grid": grid})


def _other_table(spec: Spec, dataset_id: str, columns: Collection[str]) -> dict[str, Any]:
    """What was said of a column holds in every table that has it."""
    kinds = {name: kind for name, kind in spec.kinds.items() if name in columns}
    ignored = [name for name in spec.ignore if name in columns]
    return {"dataset": dataset_id, "kinds": kinds, "ignore": ignored}


def _less_defaults(spec: Spec) -> dict[str, Any]:
    """For a job that kept no request. Default ranges follow the target, which may be changed."""
    usual = spec.model_copy(update={"space": {}})
    space = {
        method: own
        for method, domains in spec.space.items()
        if (own := {n: d for n, d in domains.items() if d != usual.domains(method).get(n)})
    }
    keys = spec.model_copy(update={"space": space}).model_dump(mode="json", exclude_defaults=True)
    return keys | {"objective": spec.objective.model_dump(mode="json")}


def _more_keys(text: str) -> dict[str, Any]:
    try:
        keys = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"more: This is not valid JSON: {error}.") from None
    if not isinstance(keys, dict):
        raise InputError('more: Give an object, such as {"prevalence": 0.001}.')
    return keys


def _dotted(request: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in request.items():
        if key in ("objective", "threshold", "split") and isinstance(value, dict):
            yield from ((f"{key}.{k}", v) for k, v in value.items() if v is not None)
        elif value is not None:
            yield key, value
