import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import binomtest
from sklearn.metrics import log_loss

from rolltune.roll import load_model
from rolltune.roll.data.readers import read_table
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.model.model_io import save_model
from rolltune.tuners.report.page import render_report
from rolltune.tuners.verdict.deployed import RecalibrationSpec, recalibrate_model
from support.jobs import finish
from support.models import every_kind_of_column, mixed_models
from support.tables import CHECKOUT, payments, prepared

RELEASE = CHECKOUT / "tests" / "releases" / "0.1.0"
FRESH = payments(5000, 400, seed=1)


def linear_job(*tables, **spec):
    return finish(prepared(*tables, methods=["cslr"], trials=1, **spec))


@pytest.fixture(scope="module")
def output():
    return linear_job()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("method", ["cslr", "roll", "roll-trees", "ensemble"])
def test_every_kind_of_model_has_them_in_the_order_of_its_scores(method, tmp_path):
    save_model(mixed_models()[method], tmp_path)
    model, rows = load_model(tmp_path), every_kind_of_column(1000, seed=1)
    found, scores = model.predict_proba(rows), model.decision_function(rows)
    ranks = [np.unique(values, return_inverse=True)[1] for values in (found[:, 1], scores)]
    np.testing.assert_array_equal(*ranks)
    np.testing.assert_allclose(found.sum(axis=1), 1)
    assert log_loss(rows["fraud"], found) < 0.9 * log_loss(rows["fraud"], np.full(1000, 0.25))


@pytest.mark.parametrize("objective", [{"fpr": 0.05}, {"tpr": 0.8}])
def test_their_mean_is_the_tables_share_though_calibration_took_rows_of_one_class(objective):
    output = linear_job(objective=objective, split={"calibration_fraction": 0.5})
    mean = output.models["cslr"].predict_proba(FRESH)[:, 1].mean()
    assert mean == pytest.approx(0.08, abs=0.008)


def test_a_prevalence_scales_the_odds(output):
    own, stated = (
        logit(job.models["cslr"].predict_proba(FRESH)[:, 1])
        for job in (output, linear_job(prevalence=0.001))
    )
    np.testing.assert_allclose(stated - own, logit(0.001) - logit(0.08), atol=1e-6)


def test_the_test_rows_only_measure_them():
    tests = FRESH, FRESH[:3000].assign(fraud=["yes", "no"] * 1500)
    true, shuffled = (linear_job(payments(), test) for test in tests)
    assert true.models["cslr"].probability_curve == shuffled.models["cslr"].probability_curve
    found = true.models["cslr"].predict_proba(FRESH)[:, 1]
    ends = np.cumsum([one.rows for one in true.explanation.reliability])
    *bins, rest = np.split(np.argsort(found), ends)
    assert len(bins) >= 3 and not len(rest)
    for one, rows in zip(true.explanation.reliability, bins, strict=True):
        exact = binomtest(np.sum(FRESH["fraud"][rows] == "yes"), len(rows))
        expected = found[rows].mean(), exact.statistic, *exact.proportion_ci()
        assert (one.probability, one.observed, one.low, one.high) == pytest.approx(expected)


def test_outer_folds_measure_them_on_every_row():
    bins = linear_job(split={"outer_folds": 3}).explanation.reliability
    assert sum(one.rows for one in bins) == 2000
    assert sum(one.rows * one.probability for one in bins) == pytest.approx(160, rel=0.1)


def test_a_linear_weight_is_what_one_of_the_users_units_adds(output):
    weights = {(one.column, one.term): one.weight for one in output.explanation.weights}
    rows = FRESH.iloc[[0] * 3].assign(amount=[20, 120, 20], country=["DE", "DE", "NA"])
    plain, more, moved = output.models["cslr"].decision_function(rows)
    assert weights["amount", "each 1 more"] == pytest.approx((more - plain) / 100, rel=1e-4)
    by_level = weights["country", "is NA"] - weights["country", "is DE"]
    assert by_level == pytest.approx(moved - plain, rel=1e-4)
    shares = output.explanation.columns
    assert next(iter(shares)) == "amount" and sum(shares.values()) == pytest.approx(1)
    assert f"{weights['amount', 'each 1 more']:+.3g}" in render_report(output)


def recalibrated(model, rows, **spec):
    table = table_from_data(rows, "new.csv")
    return recalibrate_model(model, table, RecalibrationSpec(threshold="average", **spec))


def test_recalibrating_refits_them_only_on_enough_of_both_classes(output):
    model, richer = output.models["cslr"], payments(2000, 600, seed=2)
    for rows in (richer[richer["fraud"] == "no"], richer[:100], payments()):
        assert recalibrated(model, rows)[0].probability_curve == model.probability_curve
    refitted, warnings = recalibrated(model, richer)
    assert refitted.predict_proba(richer)[:, 1].mean() == pytest.approx(0.3, abs=0.003)
    assert warnings == []
    stated, _ = recalibrated(recalibrated(model, richer[:100], prevalence=0.08)[0], richer)
    assert stated.predict_proba(FRESH)[:, 1].mean() == pytest.approx(0.08, abs=0.008)


def test_recalibrating_gives_them_to_a_released_model():
    model, new = load_model(RELEASE / "outputs/dense/models/roll-blend"), RELEASE / "dense-new.csv"
    table = read_table(new)
    positive = np.array(table.cells(model.label)) == model.positive_label
    model, warnings = recalibrate_model(model, table, RecalibrationSpec(threshold="average"))
    assert model.predict_proba(new)[:, 1].mean() == pytest.approx(positive.mean(), abs=0.02)
    assert "probabilities are rough" in warnings[-1]
