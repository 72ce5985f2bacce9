import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolltune.tuners import tune
from rolltune.tuners.methods import METHODS
from rolltune.tuners.report import charts, sentences
from rolltune.tuners.report.axes import Axis
from rolltune.tuners.report.importance import importances
from rolltune.tuners.report.page import render_report
from rolltune.tuners.results import Trial
from rolltune.tuners.results.record import JobRecord, ScoredRows
from rolltune.tuners.space import Choices, Range, Space
from support.tables import payments
from support.training import training_briefly


def tuned(**spec):
    rows = payments()
    with training_briefly():
        return tune(rows.drop(columns="fraud"), rows["fraud"], executor="local", **spec)


def text_of(output):
    page = render_report(output)
    assert not re.search(r"\b(nan|inf|None)\b", page)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", page.partition("<body>")[2])).split())


@pytest.fixture(scope="module")
def output():
    return tuned(fpr=0.05, trials=8, by="country", prevalence=0.01)


def test_it_is_drawn_the_same_from_the_output_folder(output, tmp_path):
    output.save(tmp_path)
    record = JobRecord.read(tmp_path, output.table_name)
    assert render_report(record) == (tmp_path / "report.html").read_text("utf-8")


def test_it_opens_with_the_verdict_and_counts_that_the_scores_bear_out(output):
    test, best = output.test_scores, output.best_method
    flagged = test.scores[best] > output.models[best].threshold
    caught, alarms = flagged[test.positive], flagged[~test.positive]
    opening = text_of(output).partition("Differences")[0]
    assert f"catches {caught.sum()} of {len(caught)} positives, with {alarms.sum()} " in opening
    assert f"in {len(alarms):,}." in opening and "cost-sensitive logistic regression" in opening


def test_the_headline_goes_by_validation_and_not_by_the_better_verdict(output):
    methods = {
        name: found.model_copy(update={"validation": float(name == "roll-linear")})
        for name, found in output.methods.items()
    }
    comparisons = [
        c.model_copy(update={"verdict": "better" if c.method == "roll" else "worse"})
        for c in output.comparisons
    ]
    changes = {"methods": methods, "comparisons": comparisons, "best_method": "roll-linear"}
    assert sentences.headline(output.model_copy(update=changes)).startswith("ROLL is worse than")


def test_the_operating_point_is_drawn_where_the_threshold_puts_it(output):
    plot, found = charts.roc(output, ["cslr"]), output.methods["cslr"].test
    (marker,) = (mark for mark in plot.marks if mark.shape == "marker")
    x, y = map(float, re.findall(r"[\d.]+", marker.path)[:2])
    across = (x - plot.left) / (plot.right - plot.left)
    up = (plot.bottom - y) / (plot.bottom - plot.top)
    assert plot.x.low ** (1 - across) == pytest.approx(found["fpr"], rel=0.01)
    assert plot.y.low + up * (plot.y.high - plot.y.low) == pytest.approx(found["tpr"], abs=0.002)


def test_25_methods_are_all_listed_but_only_four_drawn_in_bold(output):
    names = list(dict.fromkeys([*output.methods, *METHODS]))[:25]
    trials = [t for t in output.trials if t.method == "cslr"]
    test, others = output.test_scores, names[3:]
    many = output.model_copy(
        update={
            "methods": output.methods | dict.fromkeys(others, output.methods["cslr"]),
            "trials": output.trials
            + [t.model_copy(update={"method": name}) for name in others for t in trials],
            "test_scores": replace(test, scores=dict.fromkeys(names, test.scores["cslr"])),
        }
    )
    assert set(names) <= set(text_of(many).split()) and "21 others" in text_of(many)
    legends = re.findall(r'<ul class="legend">(.*?)</ul>', render_report(many), re.DOTALL)
    assert [" cslr<" in legend for legend in legends if "others" in legend] == [True, True]


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"methods": ["cslr"], "trials": 1}, "There is no verdict"),
        ({"methods": ["roll-linear", "cslr"], "trials": 3, "tpr": 0.8}, "Lower is better"),
        ({"methods": ["pairwise-linear", "cslr"], "trials": 9, "early_stopping": True}, "hinge"),
    ],
)
def test_other_kinds_of_job_have_a_report(spec, words):
    assert words in text_of(tuned(**spec))


def test_scored_rows_read_back_as_they_were_written(output, tmp_path):
    output.save(tmp_path)
    np.testing.assert_equal(
        vars(ScoredRows.read(tmp_path / "test_scores.csv")), vars(output.test_scores)
    )


def test_importances_are_the_known_shares_of_the_variance():
    rng, unit = np.random.default_rng(0), Range(low=0, high=1)
    space = Space({"a": unit, "b": unit, "idle": Choices(choices=["x", "y"])})
    points = [{"a": a, "b": b, "idle": "xy"[int(c > 0.5)]} for a, b, c in rng.random((2000, 3))]
    trials = [
        Trial(method="m", number=0, params=p, state="succeeded", value=2 * p["a"] + p["b"])
        for p in points
    ]
    assert importances(space, trials) == pytest.approx({"a": 0.8, "b": 0.2, "idle": 0}, abs=0.04)
    assert importances(space, trials[:10]) == {}


@given(st.lists(st.floats(1e-9, 1e9), min_size=1, max_size=3), st.booleans())
def test_an_axis_holds_its_values_and_has_distinct_ticks(values, log):
    axis = Axis.around("", values, log=log)
    ticks = axis.ticks()
    assert ((axis.share(values) > 0) & (axis.share(values) < 1)).all()
    assert 2 <= len(ticks) == len(set(ticks.values())) <= 7
