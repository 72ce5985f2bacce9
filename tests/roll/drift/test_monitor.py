import json
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency

from rolltune.roll import InputError, load_model
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.drift import reservoir
from rolltune.roll.drift.evidence import Shares, g_statistic
from rolltune.roll.model import drift_of
from rolltune.roll.model.model_io import save_model
from rolltune.tuners import tune
from rolltune.tuners.report.drift_page import render_drift
from rolltune.tuners.verdict.deployed import RecalibrationSpec, recalibrate_model
from support.jobs import finish
from support.tables import CHECKOUT, notes, payments, prepared


def accounts(rows=3000, seed=0, start=0, prevalence=0.08):
    """More kinds of column. `debt` and `savings` differ only in their correlations."""
    frame, rng = payments(rows, round(rows * prevalence), seed), np.random.default_rng(seed + 99)
    noise = rng.normal(size=(3, rows))
    return frame.assign(
        refunds=np.where(rng.random(rows) < 0.08, rng.integers(1, 4, rows), 0),
        income=noise[0],
        savings=0.7 * noise[0] + 0.7 * noise[1],
        debt=-0.7 * noise[0] + 0.7 * noise[2],
        shop=[f"s{n}" for n in rng.zipf(1.3, rows) % 900],
        opened=pd.Timestamp("2024-01-01")
        + pd.to_timedelta(start + rng.integers(300, size=rows), "D"),
        ticks=(start + 600 * np.cumsum(rng.random(rows)) / rows).round(3),
    )


def tuned(frame, **spec):
    return finish(prepared(frame, methods=["cslr"], trials=1, **spec)).models["cslr"]


def drifted(drift):
    return {column.name: column.cause for column in drift.columns if column.drifted}


@pytest.fixture(scope="module")
def model():
    return tuned(accounts())


@pytest.fixture
def new():
    return accounts(500, seed=1)


def test_the_statistic_is_scipys_g_test():
    expected = chi2_contingency([[30, 170], [90, 310]], False, "log-likelihood").statistic
    assert g_statistic(Shares(0.15, 200), Shares(0.225, 400)) == pytest.approx(expected)


def test_fresh_rows_raise_few_alarms_and_have_the_expected_alert_rate(model):
    assert sum(model.monitor(accounts(500, seed)).drifted for seed in range(1, 21)) <= 1
    drift = model.monitor(many := accounts(30_000, seed=50))
    assert not drift.drifted and drift.alert_rate == pytest.approx(model.predict(many).mean())
    assert drift.expected_alert_rate == pytest.approx(drift.alert_rate, rel=0.2)


@pytest.mark.parametrize(
    "spec", [{"objective": {"tpr": 0.9}}, {"value": "amount", "threshold": "average"}], ids=str
)
def test_out_of_fold_scores_give_the_expected_alert_rate_too(spec):
    model = tuned(payments(), split={"outer_folds": 2}, **spec)
    drift = model.monitor(payments(20_000, 1600, seed=1))
    low, high = drift.alert_rate_range
    assert low < drift.alert_rate < high < 3 * low


@pytest.mark.parametrize(
    ("name", "factor"), [("amount", 100), ("refunds", 0.01), ("age", 12), ("ticks", 1000)]
)
def test_a_changed_unit_is_named_with_its_factor(model, new, name, factor):
    drift = model.monitor(new.assign(**{name: new[name] * factor}))
    assert drifted(drift) == {name: "unit"} and drift.columns[0].factor == pytest.approx(factor)


@pytest.mark.parametrize("name", ["age", "country", "opened"])
def test_a_blank_or_absent_column_is_named(model, new, name, tmp_path):
    new.assign(**{name: None}).to_csv(tmp_path / "new.csv", index=False)
    assert drifted(model.monitor(tmp_path / "new.csv")) == {name: "blank"}
    assert drifted(model.monitor(new.drop(columns=name))) == {name: "absent"}


@pytest.mark.parametrize(
    "pair",
    [
        ("amount", "age"),
        ("country", "shop"),
        ("age", "country"),
        ("opened", "amount"),
        ("savings", "debt"),
    ],
)
def test_two_swapped_columns_name_each_other(model, new, pair):
    drift = model.monitor(new.rename(columns=dict([pair, pair[::-1]])))
    assert drifted(drift) == dict.fromkeys(pair, "swapped")
    assert {(c.name, c.looks_like) for c in drift.columns[:2]} == {pair, pair[::-1]}


def test_other_changes_are_told_with_their_shares_and_the_worst_first(model, new):
    new["country"] = new["country"].replace("DE", "Germany")
    new["distance"] = "far"
    new["income"] += 0.8
    new.loc[:99, "savings"] = np.nan
    drift = model.monitor(new)
    found = {column.name: column for column in drift.columns}
    causes = {"distance": "unreadable", "country": "new_categories", "income": "shift"}
    assert drifted(drift) == causes | {"savings": "gaps"}
    assert [drift.columns[n].name for n in (0, 3)] == ["distance", "savings"]
    assert found["savings"].finding == "20% of its cells are blank, against 0% in training."
    assert found["country"].new_categories == ["Germany"]
    assert found["country"].shift == pytest.approx((new["country"] == "Germany").mean(), abs=1e-3)
    bound = float(found["income"].finding.split(",")[0].split()[-1])
    assert found["income"].finding.startswith(f"{(new['income'] > bound).mean():.0%} of its values")
    with pytest.raises(InputError, match="none of the model's columns"):
        model.monitor(pd.DataFrame({"x": [1]}))


def test_categories_in_another_case_are_no_drift_since_they_score_the_same(model, new):
    respelt = new.assign(country=new["country"].str.lower(), shop=new["shop"].str.upper())
    assert (model.decision_function(respelt) == model.decision_function(new)).all()
    assert not drifted(model.monitor(respelt))


def test_a_real_shift_that_is_too_small_to_matter_is_no_drift(model):
    rows = accounts(20_000, seed=2)
    assert not drifted(model.monitor(rows.assign(income=rows["income"] + 0.08)))


def test_dates_and_counters_may_move_on_but_not_back(model):
    later = model.monitor(accounts(500, seed=3, start=2000))
    moved = {column.name for column in later.columns if "moved on" in column.finding}
    assert not drifted(later) and moved == {"opened", "ticks"}
    assert drifted(model.monitor(accounts(500, seed=3, start=-2000))).keys() == moved


def test_rows_that_come_in_groups_count_for_less():
    def visits(seed, patients):
        rng, frame = np.random.default_rng(seed), payments(25 * patients, 2 * patients, seed)
        patient = frame.index // 25
        return frame.assign(patient=patient, height=rng.normal(size=patients)[patient])

    model = tuned(visits(0, 80), split={"group": "patient"})
    fresh = [visits(seed, 20) for seed in range(1, 7)]
    assert not any(model.monitor(rows).drifted for rows in fresh)
    assert not any(model.monitor(rows.drop(columns="patient")).drifted for rows in fresh)
    table = model.summary.table
    alone = table.model_copy(update={"pairs": table.pairs.model_copy(update={"same_group": 0})})
    naive = replace(model, group=None, summary=model.summary.model_copy(update={"table": alone}))
    assert sum(naive.monitor(rows).drifted for rows in fresh) >= 4
    assert drifted(model.monitor(fresh[0].assign(amount=fresh[0]["amount"] * 100))) == {
        "amount": "unit"
    }


def test_the_summary_is_of_the_population_with_the_stated_prevalence():
    model, population = tuned(payments(2000, 1000), prevalence=0.02), payments(10_000, 200, seed=1)
    assert not model.monitor(population).drifted
    assert model.monitor(payments(2000, 1000, seed=2)).alert_rate_drifted


def test_the_summary_is_of_the_weighted_population(tmp_path):
    def sampled(seed):
        rows = payments(20_000, 600, seed)
        rows["weight"] = np.where(rows["fraud"] == "yes", 1, 20)
        return rows[(rows["fraud"] == "yes") | (rows.index % 20 == 0)]

    model, again = tuned(sampled(0), weight="weight"), sampled(2)
    assert not model.monitor(payments(10_000, 300, seed=1)).drifted
    drift = model.monitor(again)
    assert not drift.drifted
    with warnings.catch_warnings(action="error"):
        flags = model.predict(again)
    assert drift.alert_rate == pytest.approx(np.average(flags, weights=again["weight"]))
    assert model.monitor(again.drop(columns="weight")).alert_rate_drifted
    file = tmp_path / "commas.csv"
    again.assign(weight=again["weight"] / 8).to_csv(file, sep=";", decimal=",", index=False)
    assert model.monitor(file).alert_rate == pytest.approx(drift.alert_rate)
    assert model.monitor(again.assign(weight=None)).alert_rate == pytest.approx(flags.mean())
    with pytest.raises(InputError, match=r"weight: .* row 1: .* is negative"):
        model.monitor(again.assign(weight=-1))


def test_the_summary_holds_no_extreme_rare_category_or_text(tmp_path):
    frame = payments(600, 100)
    frame["note"] = notes(np.random.default_rng(0), frame["fraud"] == "yes")
    frame.loc[:3, ["amount", "country", "note"]] = 987654.32, "Zanzibar", "a secret remark"
    save_model(model := tuned(frame), tmp_path)
    stored = json.loads((tmp_path / "model.json").read_text())["summary"]
    assert not any(word in json.dumps(stored) for word in ("98765", "Zanzibar", "secret", "refund"))
    cuts = {column["name"]: column.get("cuts") for column in stored["table"]["columns"]}
    assert frame["amount"].isin(cuts["amount"]).sum() < 20 and max(cuts["amount"]) < 1000
    assert load_model(tmp_path).summary == model.summary
    assert drifted(model.monitor(frame.assign(note=frame["note"].str[:9]))) == {"note": "shift"}


def test_batches_are_sampled_evenly_and_their_alerts_are_all_counted(model, monkeypatch):
    monkeypatch.setattr(reservoir, "MOST_ROWS", 1000)
    rows = accounts(8000, seed=4)
    rows.loc[6000:, "income"] = np.nan
    batches = [table_from_data(rows[n : n + 1000], "rows") for n in range(0, 8000, 1000)]
    drift, kept = drift_of(model, batches), reservoir.Reservoir()
    assert drift.rows == 8000 and drift.alert_rate == pytest.approx(model.predict(rows).mean())
    assert (drift.columns[0].name, drift.columns[0].gaps) == (
        "income",
        pytest.approx(0.25, abs=0.04),
    )
    for batch in batches:
        kept.add(batch)
    assert len(kept.table()) == 1000


def test_a_sparse_tables_fullest_columns_are_watched():
    def matrix(seed):
        rows = sparse.random_array((600, 3000), density=0.002, rng=seed, format="lil")
        rows[:, 7] = np.random.default_rng(seed).random((600, 1))
        return rows

    options = {"methods": ["cslr"], "trials": 1, "split": {"outer_folds": 1}, "executor": "local"}
    model = tune(matrix(0).tocsr(), np.arange(600) % 5 == 0, fpr=0.1, **options).models["cslr"]
    new = matrix(1)
    assert model.inputs.sparse and not drifted(model.monitor(new.tocsr()))
    new[:, [7]] = 100 * new[:, [7]].toarray()
    assert drifted(model.monitor(new.tocsr())) == {"x8": "unit"}


def test_predict_warns_of_a_far_alert_rate_but_not_for_a_few_rows(model, new):
    wrong = new.assign(amount=new["amount"] * 100)
    with pytest.warns(UserWarning, match=r"The alert rate is .* of 500 rows") as caught:
        flagged = model.predict(wrong).sum()
    assert f"({flagged} of" in str(caught[0].message)
    with warnings.catch_warnings(action="error"):
        model.predict(new), model.predict(wrong[:100])


@pytest.mark.parametrize("classes", [["no", "yes"], ["no"]])
def test_recalibrating_moves_the_expected_alert_rate(model, classes):
    rows = accounts(seed=5)
    table = table_from_data(rows[rows["fraud"].isin(classes)], "rows")
    looser, _ = recalibrate_model(model, table, RecalibrationSpec(fpr=0.3))
    drift = looser.monitor(accounts(5000, seed=6))
    assert not drift.drifted and drift.alert_rate > 0.3
    assert drift.expected_alert_rate == pytest.approx(drift.alert_rate, abs=0.03)


def test_a_released_model_says_what_it_lacks_until_it_is_recalibrated():
    release = CHECKOUT / "tests" / "releases" / "0.1.0"
    old, rows = (
        load_model(release / "outputs/dense/models/cslr"),
        pd.read_csv(release / "dense.csv"),
    )
    with pytest.raises(InputError, match=r"no summary.*recalibrate"):
        old.monitor(rows)
    model, _ = recalibrate_model(old, table_from_data(rows[::2], "rows"), RecalibrationSpec())
    assert not model.monitor(rows[1::2]).drifted
    assert drifted(model.monitor(rows.assign(amount=None))) == {"amount": "blank"}


def test_the_page_shows_the_findings_and_users_text_stays_text():
    name, frame = "<img src=x>", payments(600, 100)
    frame = frame.rename(columns={"amount": name}).replace({"country": {"FR": "<i>FR"}})
    wrong = frame.assign(**{name: frame[name] * 100}).replace({"country": {"DE": "<script>"}})
    page = render_drift(tuned(frame).monitor(wrong), "<b>.csv")
    assert "multiplied by about 100" in page and page.count("<figure>") == 5
    assert not any(tag in page for tag in ("<img", "<script", "<b>", "<i>"))
    assert all(text in page for text in ("&lt;img src=x&gt;", "&lt;script&gt;", "&lt;i&gt;FR"))
