"""report.html: one file, with no script and nothing from elsewhere."""

import json
import shlex
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from rolltune.tuners import sentences
from rolltune.tuners.methods import BASELINE
from rolltune.tuners.output_folder import MODELS, RESULT
from rolltune.tuners.report import charts
from rolltune.tuners.report.axes import Axis
from rolltune.tuners.report.importance import importances
from rolltune.tuners.results import CURRENT_MODEL, Comparison, Result
from rolltune.tuners.space import Space

if TYPE_CHECKING:
    from rolltune.tuners.output import JobOutput

# As many as the style sheet has kinds of line.
_MOST_FEATURED = 4

TEMPLATES = Environment(
    loader=PackageLoader(__name__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals["say"] = sentences
TEMPLATES.filters |= {"count": "{:,}".format, "figure": "{:.3f}".format, "signed": "{:+.3f}".format}


def render_report(output: "JobOutput") -> str:
    main, objective = sentences.main_comparison(output), output.spec.objective
    ranked = sorted(output.methods, key=lambda m: objective.as_loss(output.methods[m].validation))
    central = [output.best_method, *([main.method, main.baseline] if main else [])]
    central = [method for method in dict.fromkeys(central) if method in output.methods]
    current = [CURRENT_MODEL] if output.baseline_score else []
    featured = list(dict.fromkeys([*central, *current, *ranked]))[:_MOST_FEATURED]
    trials = {method: [t for t in output.trials if t.method == method] for method in output.methods}
    explored = list(dict.fromkeys([*central, *{"roll", BASELINE} & {*ranked}]))
    explored.sort(key=output.spec.methods.index)
    return TEMPLATES.get_template("report.html").render(
        result=output,
        main=main,
        ranked=ranked,
        current_model=CURRENT_MODEL,
        comparisons=_by_baseline(output, ranked),
        differences=Axis.around("", [0, *(x for c in output.comparisons for x in (c.low, c.high))]),
        roc=charts.roc(output, featured),
        class_scores=[charts.class_scores(output, method) for method in central],
        progress=charts.progress(output, trials, featured),
        parameters={m: list(charts.parameters(output, m, trials[m])) for m in explored},
        importances={m: importances(Space(output.spec.domains(m)), trials[m]) for m in explored},
        command=_command(output),
        model=f"{MODELS}/{output.best_method}",
        spec=_key_by_key(output),
    )


def _by_baseline(result: Result, ranked: list[str]) -> dict[str, list[Comparison]]:
    groups: dict[str, list[Comparison]] = {c.baseline: [] for c in result.comparisons}
    for comparison in sorted(result.comparisons, key=lambda c: ranked.index(c.method)):
        groups[comparison.baseline].append(comparison)
    return groups


def _command(output: "JobOutput") -> str | None:
    """None for rows that came from no file."""
    if output.spec.dataset is None:
        return None
    test = " --test TEST_FILE" if output.spec.test_dataset else ""
    file = f"./{output.table_name}" if output.table_name.startswith("-") else output.table_name
    return f"rolltune tune {shlex.quote(file)}{test} --spec {RESULT}"


def _key_by_key(result: Result) -> str:
    """The spec as JSON, a key to a line."""
    spec = result.spec.model_dump(mode="json", exclude_none=True)
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in spec.items())
    return "{\n" + ",\n".join(lines) + "\n}"
