"""Jobs with outer folds, and the two kinds of threshold."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rolltune.roll import InputError
from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.report import sentences
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.tasks import Failure, Refit
from support.jobs import finish
from support.tables import payments, prepared

JOB = {"methods": ["cslr", "cslr-ratio"], "trials": 3, "split": {"outer_folds": 3}}
FRESH = payments(60_000, 4800, seed=9)


@pytest.fixture(scope="module")
def output():
    return finish(prepared(**JOB))


def fresh_rates(output):
    flags = output.models[output.best_method].predict(FRESH)
    return flags[FRESH["fraud"] == "no"].mean(), flags[FRESH["fraud"] == "yes"].mean()


def test_the_files_hold_every_row_and_give_the_results_figures(output, tmp_path):
    output.save(tmp_path)
    scores = pd.read_csv(tmp_path / "test_scores.csv")
    result = json.loads((tmp_path / "result.json").read_text())
    assert list(scores) == ["row", "label", "cslr", "cslr-ratio", "fold"]
    assert list(scores["row"]) == list(range(1, 2001)) and result["data"]["judged_rows"] == 2000
    assert list(scores["label"] == 1) == list(payments()["fraud"] == "yes")
    for name, method in result["methods"].items():
        flagged = (scores[name] > method["threshold"]).groupby(scores["label"]).sum()
        assert [method[f"test_{c}"]["flagged"] for c in ("negatives", "positives")] == list(flagged)
        assert method["test"]["auc"] == pytest.approx(roc_auc_score(scores["label"], scores[name]))
    positives, best = scores[scores["label"] == 1], output.best_method
    caught = (positives[best] > output.methods[best].threshold).groupby(positives["fold"]).sum()
    assert {fold.number: fold.positives.flagged for fold in output.outer_folds} == dict(caught)
    assert len(pd.read_csv(tmp_path / "trials.csv")) == 2 * 3
    assert "describe the procedure" in (tmp_path / "report.html").read_text()


def test_a_fold_learns_nothing_from_its_test_rows():
    def fold_one(frame):
        run_locally(scheduler := Scheduler(prepared(frame, **JOB).problem))
        return [dict(s.searches["cslr"].trials) for s in (scheduler.outer[1], scheduler.delivered)]

    spoilt = payments()
    spoilt.loc[prepared(**JOB).problem.outer.splits[1].test, "amount"] *= 50
    (fold, delivered), (same_fold, other_delivered) = fold_one(payments()), fold_one(spoilt)
    assert fold == same_fold and delivered != other_delivered


def test_the_figures_are_those_of_fresh_rows_and_narrower_than_one_splits(output):
    single = finish(prepared(**JOB | {"split": {}}))
    pooled, alone = (found.methods["cslr"].test_intervals["auc"] for found in (output, single))
    truth = roc_auc_score(FRESH["fraud"] == "yes", output.models["cslr"].decision_function(FRESH))
    assert pooled.low < truth < pooled.high
    assert pooled.high - pooled.low < 0.65 * (alone.high - alone.low)


def test_average_spends_the_budget_and_guaranteed_stays_under_it(output):
    average = finish(prepared(threshold="average", **JOB))
    assert average.data.tuning_rows == 2000 and not average.methods["cslr"].guaranteed
    (fpr, tpr), (safe_fpr, safe_tpr) = fresh_rates(average), fresh_rates(output)
    assert fpr == pytest.approx(0.05, abs=0.012) and safe_fpr < 0.05 and safe_tpr < tpr
    assert "promises no more" in sentences.grounds(average)
    assert "With the margin of --threshold guaranteed" in sentences.other_threshold(average)
    with pytest.raises(InputError, match="average has no guarantee"):
        prepared(threshold={"kind": "average", "require_guarantee": True})


def test_average_aims_at_a_tpr_too():
    average = finish(prepared(threshold="average", objective={"tpr": 0.8}, **JOB))
    assert fresh_rates(average)[1] == pytest.approx(0.8, abs=0.07)


def test_the_table_of_targets_has_both_kinds_and_the_delivered_threshold(output):
    points = {(point.kind, point.rate): point for point in output.operating_points}
    best, own = output.methods[output.best_method], points["guaranteed", 0.05]
    assert (own.threshold, own.test_positives) == (best.threshold, best.test_positives)
    scores = output.models[output.best_method].decision_function(FRESH[FRESH["fraud"] == "no"])
    for rate in (0.025, 0.05, 0.1, 0.25):
        strict, loose = (points[kind, rate].threshold for kind in ("guaranteed", "average"))
        assert strict > loose and np.mean(scores > loose) == pytest.approx(rate, rel=0.4)


def test_periods_are_named_by_their_dates():
    frame = payments().assign(day=pd.date_range("2020-01-01", periods=2000))
    output = finish(prepared(frame, **JOB | {"split": {"outer_folds": 2, "time": "day"}}))
    ends = [f"{frame['day'][row]:%Y-%m-%d}" for row in (1000, 1499, 1500, 1999)]
    assert [f.value.split(" to ") for f in output.outer_folds] == [ends[:2], ends[2:]]


def test_past_the_time_limit_one_fold_still_gives_a_verdict():
    output = finish(prepared(time_limit_s=1e-9, **JOB))
    assert [fold.number for fold in output.outer_folds] == [1]
    assert output.data.judged_rows == len(output.test_scores.numbers) == 667
    assert "rests on only 1 of the 3 outer folds" in " ".join(output.warnings)


def test_a_fold_in_which_a_method_fails_is_left_out_with_a_warning():
    job = prepared(**JOB)
    scheduler, evaluator = Scheduler(job.problem), Evaluator(job.problem)
    while task := scheduler.next_task():
        fails = isinstance(task, Refit) and (task.outer_fold, task.method) == (2, "cslr")
        scheduler.record(task, Failure("It diverged.") if fails else evaluator.run(task))
    output = conclude(job, scheduler)
    assert [fold.number for fold in output.outer_folds] == [1, 3]
    assert "cslr has no model in outer fold 2. It diverged." in output.warnings


def test_a_combination_is_judged_and_has_an_average_threshold():
    spec = JOB | {"methods": ["cslr", "cslr-ratio", "roll-blend"], "trials": 1}
    output = finish(prepared(threshold="average", **spec))
    flags = output.models["roll-blend"].predict(FRESH[FRESH["fraud"] == "no"])
    assert flags.mean() == pytest.approx(0.05, abs=0.015)
    assert output.methods["roll-blend"].test_positives.rows == 160
