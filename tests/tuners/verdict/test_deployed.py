import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rolltune.roll import InputError, load_model
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.readers import read_table
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.model.seen_rows import SeenRows
from rolltune.tuners.verdict.deployed import (
    EvaluationSpec,
    RecalibrationSpec,
    evaluate_model,
    recalibrate_model,
)
from support.product import run
from support.tables import payments

NEW = payments(seed=7)


@pytest.fixture(scope="module")
def model(small_output):
    return load_model(small_output / "models" / "roll")


def evaluated(model, frame):
    return evaluate_model(model, table_from_data(frame, "new.csv"), EvaluationSpec())


def recalibrated(model, frame, **spec):
    return recalibrate_model(model, table_from_data(frame, "new.csv"), RecalibrationSpec(**spec))


def test_evaluating_the_test_rows_gives_the_results_figures(model, small_output):
    scores = small_output / "test_scores.csv"
    numbers = np.loadtxt(scores, int, delimiter=",", skiprows=1, usecols=0)
    expected = json.loads((small_output / "result.json").read_text())["methods"]["roll"]["test"]
    assert evaluated(model, payments().iloc[numbers - 1]).test == expected


def test_drift_breaks_the_target_and_recalibrating_on_negatives_restores_it(model):
    drifted, later = (
        f.assign(amount=3 * f["amount"]) for f in (NEW, payments(20_000, 900, seed=8))
    )
    assert evaluated(model, later).keeps_target == "no"
    mended, warnings = recalibrated(model, drifted[drifted["fraud"] == "no"], confidence=0.999)
    assert mended.guaranteed and not warnings and evaluated(mended, later).keeps_target == "yes"
    assert evaluated(mended, later[:60]).keeps_target == "unclear"


def test_an_average_threshold_spends_the_budget_and_claims_no_guarantee(model):
    found, warnings = recalibrated(model, NEW, threshold="average")
    assert not found.guaranteed and not warnings
    assert evaluated(found, NEW).test["fpr"] == pytest.approx(0.05, abs=0.001)


def test_a_threshold_can_change_to_a_tpr(model):
    assert evaluated(recalibrated(model, NEW, tpr=0.9)[0], NEW).test["tpr"] > 0.92


def test_there_is_no_guarantee_from_few_rows_seen_rows_or_unknown_groups(model, payments_csv):
    for (found, (warning,)), cause in [
        (recalibrated(model, NEW, fpr=0.001), "takes 2,995 negatives"),
        (recalibrate_model(model, read_table(payments_csv), RecalibrationSpec()), "was tuned on"),
        (recalibrated(replace(model, group="card"), NEW), "no column 'card'"),
    ]:
        assert not found.guaranteed and cause in warning


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (NEW.drop(columns="fraud"), "new.csv has no column 'fraud'"),
        (NEW.replace("yes", "oui"), "has the label 'oui', which no training row has"),
        (NEW[NEW["fraud"] == "no"], r"needs positives \('yes'\), and new.csv has none"),
    ],
)
def test_unusable_rows_are_refused(model, frame, message):
    with pytest.raises(InputError, match=message):
        evaluated(model, frame)


@pytest.mark.parametrize("rows", [payments()[:700], pd.concat([NEW, payments()[:200]])])
def test_training_rows_are_recognised_in_another_table(model, rows):
    rows = rows.astype({"amount": "float32"}).iloc[::-1, ::-1]
    strict, (warning,) = recalibrated(model, rows)
    assert not strict.guaranteed and "tuned on about" in warning
    assert "too good" in evaluated(model, rows).warnings[0]


def test_the_count_of_training_rows_is_right_and_coincidences_are_not_counted():
    def rows(count, seed, values):
        drawn = np.random.default_rng(seed).integers(0, values, (count, 3))
        return Features(pd.DataFrame(drawn.astype(float)))

    training = rows(20_000, 0, 10**6)
    seen = SeenRows.of(training)
    assert seen.count_in(training.take(np.arange(9000))) == pytest.approx(9000, rel=0.1)
    for values in (5, 30, 100):
        seen = SeenRows.of(rows(20_000, 0, values))
        assert not any(seen.count_in(rows(n, n, values)) for n in (30, 1000, 9000, 100_000))


def test_the_commands(small_output, home):
    NEW.assign(site=["[red]a", "b"] * 1000).to_csv(home.parent / "new.csv", index=False)
    recalibrate = "recalibrate", small_output / "models" / "roll", "new.csv", "--out", "strict"
    assert "keeps FPR 0.01" in run(home, *recalibrate, "--fpr", 0.01).stdout
    refused = run(home, *recalibrate)
    assert refused.returncode == 2 and "would be overwritten" in refused.stderr
    found = json.loads(run(home, "evaluate", "strict", "new.csv", "--json").stdout)
    assert found["target"]["rate"] == 0.01 and 0 < found["test"]["fpr"] < 0.01
    shown = run(home, "evaluate", "strict", "new.csv", "--by", "site", "--prevalence", 0.01).stdout
    assert "[red]a" in shown and "alerts per 1,000" in shown


def test_the_rows_that_set_a_threshold_cannot_check_it(model, tmp_path):
    NEW.to_csv(tmp_path / "april.csv", index=False)
    april = read_table(tmp_path / "april.csv")
    model, _ = recalibrate_model(model, april, RecalibrationSpec())
    assert "cannot check it" in evaluate_model(model, april, EvaluationSpec()).warnings[0]


def test_a_minus_sign_is_a_label_where_it_was_in_training(model):
    signed = replace(model, positive_label="+", classes=["+", "-"])
    assert recalibrated(signed, NEW.assign(fraud="-"))[0].guaranteed
