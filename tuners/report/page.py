"""report.html: one self-contained file, with no script and no external resources."""

import json
import shlex

from jinja2 import Environment, PackageLoader, StrictUndefined

from rolltune.tuners.methods import BASELINE
from rolltune.tuners.report import charts, sentences
from rolltune.tuners.report.axes import Axis
from rolltune.tuners.report.importance import importances
from rolltune.tuners.report.reliability import reliability
from rolltune.tuners.results import CURRENT_MODEL, Comparison, Result
from rolltune.tuners.results.output_folder import MODELS, RESULT
from rolltune.tuners.results.record import JobRecord
from rolltune.tuners.space import Space

# The number of line styles in the style sheet.
_MOST_FEATURED = 4

TEMPLATES = Environment(
    loader=PackageLoader("rolltune.tuners.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals["say"] = sentences
TEMPLATES.filters |= {"count": "{:,}".format, "figure": "{:.3f}".format, "signed": "{:+.3f}".format}


def render_report(record: JobRecord) -> str:
    main, objective = sentences.main_comparison(record), record.spec.objective
    ranked = sorted(record.methods, key=lambda m: objective.as_loss(record.methods[m].validation))
    central = [record.best_method, *([main.method, main.baseline] if main else [])]
    central = [method for method in dict.fromkeys(central) if method in record.methods]
    current = [CURRENT_MODEL] if record.baseline_score else []
    featured = list(dict.fromkeys([*central, *{BASELINE} & {*ranked}, *current, *ranked]))[
        :_MOST_FEATURED
    ]
    trials = {method: [t for t in record.trials if t.method == method] for method in record.methods}
    explored = list(dict.fromkeys([*central, *{"roll", BASELINE} & {*ranked}]))
    explored.sort(key=record.spec.methods.index)
    return TEMPLATES.get_template("report.html").render(
        result=record,
        main=main,
        ranked=ranked,
        current_model=CURRENT_MODEL,
        comparisons=_by_baseline(record, ranked),
        differences=Axis.around("", [0, *(x for c in record.comparisons for x in (c.low, c.high))]),
        roc=charts.roc(record, featured),
        class_scores=[charts.class_scores(record, method) for method in central],
        reliability=reliability(record),
        progress=charts.progress(record, trials, featured),
        progress_on_test=charts.progress_on_test(record, featured),
        parameters={m: list(charts.parameters(record, m, trials[m])) for m in explored},
        importances={m: importances(Space(record.spec.domains(m)), trials[m]) for m in explored},
        command=_command(record),
        model=f"{MODELS}/{record.best_method}",
        spec=_key_by_key(record),
    )


def _by_baseline(result: Result, ranked: list[str]) -> dict[str, list[Comparison]]:
    groups: dict[str, list[Comparison]] = {c.baseline: [] for c in result.comparisons}
    for comparison in sorted(result.comparisons, key=lambda c: ranked.index(c.method)):
        groups[comparison.baseline].append(comparison)
    return groups


def _command(record: JobRecord) -> str | None:
    """The commands that reproduce the job, or None if its rows did not come from a file."""
    spec = record.spec
    if spec.dataset is None:
        return None
    file = f"./{record.table_name}" if record.table_name.startswith("-") else record.table_name
    tune = f"rolltune tune {shlex.quote(file)}" + " --test TEST_FILE" * bool(spec.test_dataset)
    if spec.extends is None:
        return f"{tune} --spec {RESULT}"
    sources = [
        f"--spec {RESULT}",
        *(f"--extend step-{n + 1}" for n in range(len(spec.extends.trials))),
    ]
    steps = enumerate(zip(sources, [*spec.extends.trials, spec.trials], strict=True), start=1)
    return "\n".join(
        f"{tune} {source} --trials {trials} --out step-{n}" for n, (source, trials) in steps
    )


def _key_by_key(result: Result) -> str:
    """The spec as JSON, with one top-level key on each line."""
    spec = result.spec.model_dump(mode="json", exclude_none=True)
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in spec.items())
    return "{\n" + ",\n".join(lines) + "\n}"
