"""What a job says beside its verdict: intervals, slices, the prevalence and the warnings."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_score, roc_auc_score

from benchmarks import promises
from rolltune.roll import InputError
from support.jobs import finish
from support.tables import payments, prepared

QUICK = {"methods": ["cslr"], "trials": 3}


def warned(output, words):
    return [warning for warning in output.warnings if words in warning]


@pytest.mark.parametrize(
    "case", [("fpr", 10, 0.95, 1), ("fpr", 30, 0.6, 4), ("tpr", 10, 0.8, 1)], ids=str
)
def test_the_intervals_cover_the_truth(case):
    assert min(promises.coverage(*case, draws=100).values()) >= 0.92


@pytest.mark.parametrize("kind", ["fpr", "tpr"])
def test_the_guarantee_holds_with_groups(kind):
    assert promises.broken_guarantees(kind, "groups") <= 73


def test_slices_and_the_prevalence_match_the_test_rows():
    frame = payments().assign(month=np.arange(2000) % 12 + 1)
    frame.loc[frame["fraud"] == "yes", "month"] %= 12
    output = finish(prepared(frame, by="Month", prevalence=0.002, **QUICK))
    found, test = output.methods["cslr"], frame.iloc[output.test_scores.numbers - 1]
    flags, fraud = output.models["cslr"].predict(test), test["fraud"] == "yes"
    assert [part.value for part in found.by] == [str(m) for m in sorted(set(test["month"]))]
    assert found.by[-1].tpr is None
    for part in found.by[1:-1]:
        alarms = flags[~fraud & (test["month"] == int(part.value))]
        exact = binomtest(alarms.sum(), len(alarms)).proportion_ci()
        assert (part.fpr, part.negatives.low, part.negatives.high) == pytest.approx(
            (alarms.mean(), *exact)
        )

    weights, at = np.where(fraud, 0.002 / fraud.sum(), 0.998 / (~fraud).sum()), found.at_prevalence
    assert at.precision == pytest.approx(precision_score(fraud, flags, sample_weight=weights))
    assert at.alerts_per_1000 == pytest.approx(1000 * flags @ weights)
    assert at.precision_interval.low < at.precision < at.precision_interval.high


def test_the_current_model_is_compared_and_is_no_feature():
    frame = payments()
    frame["old"] = np.random.default_rng(0).normal(9 * (frame["fraud"] == "yes"))
    output = finish(prepared(frame, baseline_score="old", **QUICK))
    assert output.trials == finish(prepared(**QUICK)).trials
    test, (comparison,) = frame.iloc[output.test_scores.numbers - 1], output.comparisons
    assert output.baseline_score.test["auc"] == roc_auc_score(test["fraud"], test["old"])
    assert (comparison.baseline, comparison.verdict) == ("baseline-score", "worse")
    assert warned(prepared(frame.assign(old=-frame["old"]), baseline_score="old"), "negate it")

    frame.loc[test.index[0], "old"] = np.nan
    with pytest.raises(InputError, match=f"row {test.index[0] + 1}: column 'old' has no finite"):
        prepared(frame, baseline_score="old")


def test_the_current_model_and_the_slices_may_be_in_the_test_table_alone():
    test = payments(seed=1).assign(old=1.0, site="a")
    job = prepared(test=test, baseline_score="old", by="site")
    assert len(job.current_scores) == len(job.test.slices) == 2000


def test_a_sound_table_gets_no_warning():
    assert prepared().warnings == []


def test_few_test_positives_and_repeated_rows_get_a_warning():
    assert warned(prepared(payments(2000, 50)), "only 10 positives")
    copied = prepared(pd.concat([payments(), payments()[:400]]))
    assert warned(copied, "repeat a training row") and warned(copied, "`split.group` in a spec")


@pytest.mark.parametrize("values", [(0.0, -5.0), ("open", "charged back"), (np.nan, None)], ids=str)
def test_a_column_that_gives_the_label_away_gets_a_warning(values):
    frame = payments()
    frame["status"] = np.where(frame["fraud"] == "yes", values[1] or frame["amount"], values[0])
    job = prepared(frame)
    assert warned(job, "gives the label away by itself: 'status'.")
    assert warned(job, "`ignore` in a spec")


def test_a_best_value_on_an_edge_gets_a_warning_unless_the_edge_is_no_better():
    def edges(**space):
        job = prepared(
            methods=["trees"], objective={"metric": "auc"}, space={"trees": fixed | space}
        )
        return warned(finish(job), "edge of its range")

    fixed = {"lr": 0.1, "leaves": 2, "leaf_rows": 20, "weight": 1, "rounds": 9}
    assert (
        "The best rounds of trees, 9, is on the high"
        in edges(rounds={"low": 1, "high": 9, "step": 4})[0]
    )
    assert not edges(l2={"low": 0, "high": 1e-12})


def test_labels_unrelated_to_the_features_give_chance_and_no_winner():
    frame = payments(8000, 800)
    frame["fraud"] = np.random.default_rng(1).permutation(frame["fraud"])
    output = finish(prepared(frame, methods=["roll", "bce", "cslr"]))
    assert all(found.test["tpr_at_fpr"] < 0.11 for found in output.methods.values())
    assert {c.verdict for c in output.comparisons} == {"no_detectable_difference"}
