"""Jobs with row weights, or with a value for each row."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_curve

from rolltune.roll import InputError, load_model
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.service.cli.saved_model import evaluate
from rolltune.service.tracking.contents import of_method
from rolltune.tuners import sweep, tune
from rolltune.tuners.report.page import render_report
from rolltune.tuners.results.record import JobRecord
from rolltune.tuners.verdict.deployed import (
    EvaluationSpec,
    RecalibrationSpec,
    evaluate_model,
    recalibrate_model,
)
from support.jobs import finish
from support.tables import payments, prepared

SMALL = {"methods": ["cslr"], "trials": 2}
IN_MEMORY = SMALL | {"fpr": 0.05, "executor": "local", "split": {"outer_folds": 1}}


def table(seed=0, rows=2000):
    """Payments with a heavy-tailed `loss`, a few of them 0 or unknown, and weights `w`."""
    frame, rng = payments(rows, rows // 10, seed), np.random.default_rng(seed + 100)
    loss = rng.lognormal(3, 1.5, rows).round(2) * (rng.random(rows) > 0.02)
    return frame.assign(
        loss=np.where(rng.random(rows) < 0.01, np.nan, loss), w=rng.integers(1, 4, rows)
    )


def caught_within(fpr, positive, scores, weights):
    fprs, tprs, _ = roc_curve(positive, scores, sample_weight=weights, drop_intermediate=False)
    return tprs[fprs <= fpr].max()


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """A job with weights, a value and outer folds, and its folder."""
    split = {"outer_folds": 2}
    output = finish(prepared(table(), weight="w", value="loss", by="country", split=split, **SMALL))
    output.save(folder := tmp_path_factory.mktemp("both"))
    return output, folder


def test_the_figures_follow_from_the_test_scores(both):
    output, folder = both
    rows, found = pd.read_csv(folder / "test_scores.csv"), output.methods["cslr"]
    assert (rows["value"] == table()["loss"].fillna(0)).all() and (rows.weight == table().w).all()
    stakes, positive = rows.weight * rows["value"].where(rows.label == 1, 1), rows.label == 1
    flags = rows.cslr > found.threshold
    expected = {
        "value_at_fpr": caught_within(0.05, positive, rows.cslr, stakes),
        "tpr_at_fpr": caught_within(0.05, positive, rows.cslr, rows.weight),
        "value_caught": np.average(flags[positive], weights=stakes[positive]),
        "tpr": np.average(flags[positive], weights=rows.weight[positive]),
        "fpr": np.average(flags[~positive], weights=rows.weight[~positive]),
    }
    assert {name: found.test[name] for name in expected} == pytest.approx(expected)
    assert all(i.low < found.test[name] < i.high for name, i in found.test_intervals.items())
    assert output.value_alone == pytest.approx(caught_within(0.05, positive, rows["value"], stakes))
    assert sum(part.positives.value.total for part in found.by) == pytest.approx(
        stakes[positive].sum()
    )
    logged = of_method(output, "cslr", output.test_scores)
    curves = zip(*(logged.curves[name].values() for name in ("roc_fpr", "roc_value")), strict=True)
    assert dict(curves)[0.05] == pytest.approx(logged.metrics["test_value_at_fpr"])


def test_the_report_is_about_value_and_claims_no_guarantee(both):
    output, folder = both
    page = (folder / "report.html").read_text()
    assert page == render_report(JobRecord.read(folder, "train.csv"))
    assert f"catches {output.methods['cslr'].test['value_caught']:.1%} of the value" in page
    assert "flagging the largest values" in output.advice.reason
    assert "not guaranteed" in page and not load_model(folder / "models/cslr").guaranteed
    assert "no guarantee. It keeps a safety margin" in page and "have no value in column" in page


def test_the_model_needs_the_value_and_not_the_weight(both):
    model, new = load_model(both[1] / "models/cslr"), table(1, 50).drop(columns=["fraud", "w"])
    scores = model.decision_function(new)
    assert (scores == both[0].models["cslr"].decision_function(new)).all()
    assert (scores == model.decision_function(new.to_numpy())).all()
    assert np.isfinite(
        model.decision_function(new.assign(loss=[0, -5, np.nan, 1e30, 1] * 10))
    ).all()
    with pytest.raises(InputError, match=r"lacks column.*'loss'"):
        model.predict(new.drop(columns="loss"))


def test_the_model_is_exported_and_monitored(both, tmp_path):
    import onnxruntime

    model, new = both[0].models["cslr"], table(7)
    session = onnxruntime.InferenceSession(model.export(tmp_path / "model.onnx"))
    inputs = {one.name: new[[one.name]].to_numpy() for one in session.get_inputs()}
    assert "loss" in inputs and "w" not in inputs
    (scores,) = session.run(["score"], inputs)
    assert scores.ravel() == pytest.approx(model.decision_function(new), abs=1e-4)
    assert not model.monitor(new).drifted
    changed = model.monitor(new.assign(loss=100 * new["loss"]))
    assert [column.name for column in changed.columns if column.drifted] == ["loss"]


def test_a_value_that_is_no_feature_still_ranks_and_catches_more_of_it():
    new, spec = table(2, 10_000), SMALL | {"ignore": ["loss", "w"]}
    plain = finish(prepared(table(), **spec)).models["cslr"]
    output = finish(prepared(table(), value="loss", track_test=True, **spec | {"trials": 5}))
    model, positive = output.models["cslr"], new.fraud == "yes"
    assert model.guaranteed and "loss" not in [c.name for c in model.predictor.preprocessor.columns]
    assert output.methods["cslr"].by_trial[-1].test == output.methods["cslr"].test["value_at_fpr"]
    stakes = new["loss"].fillna(0).where(positive, 1)
    ours, theirs = (
        caught_within(0.05, positive, m.decision_function(new), stakes) for m in (model, plain)
    )
    assert ours > theirs + 0.1 and model.predict(new[~positive]).mean() < 0.05


def test_a_valued_models_probabilities_leave_the_value_out():
    spec = SMALL | {"ignore": ["loss"], "weight": "w", "value": "loss"}
    sampled = table().assign(w=lambda frame: np.where(frame.fraud == "no", 5, 1))
    model, new = finish(prepared(sampled, **spec)).models["cslr"], table(6, 4000)
    weights, positive = np.where(new.fraud == "no", 5, 1), new.fraud == "yes"
    renewed, _ = recalibrate_model(
        model, table_from_data(new.assign(w=weights), "new"), RecalibrationSpec()
    )
    for one in (model, renewed):
        chances = one.predict_proba(new)[:, 1]
        assert one.predict_proba(new.assign(loss=1e6))[:, 1] == pytest.approx(chances, rel=1e-4)
        assert chances @ weights == pytest.approx(positive.sum(), rel=0.3)
    queue = renewed.review(new, probability=True, reasons=5, top=20)
    assert (queue.probability == chances[queue.row - 1]).all()
    is_named = queue.filter(like="reason").map(lambda text: text.startswith("loss=")).any(axis=1)
    assert is_named.any() and (is_named == (new.loss[queue.index] > sampled.loss.median())).all()


def test_an_ensemble_takes_weights_and_a_value(brief_training):
    spec = {"methods": ["cslr", "ensemble"], "trials": 1, "threshold": "average"}
    output = finish(prepared(table(rows=800), weight="w", value="loss", **spec))
    new = table(3, 4000)
    flags, positive = output.models["ensemble"].predict(new), new.fraud == "yes"
    assert 0.02 < flags[~positive].mean() < 0.09
    assert np.average(flags[positive], weights=new["loss"].fillna(0)[positive]) > 0.7
    assert output.methods["ensemble"].validation > 0.6


def test_evaluating_takes_a_weight_of_2_as_two_rows(both, tmp_path, capsys):
    new = table(4).assign(w=lambda frame: frame.w - 1)
    new.rename(columns={"w": "count"}).to_csv(tmp_path / "new.csv", index=False)
    evaluate(both[1] / "models/cslr", tmp_path / "new.csv", weight="count", as_json=True)
    weighted = json.loads(capsys.readouterr().out)
    copies = table_from_data(new.loc[new.index.repeat(new.w)].drop(columns="w"), "copies")
    repeated = evaluate_model(both[0].models["cslr"], copies, EvaluationSpec())
    assert weighted["test"] == pytest.approx(repeated.test)
    assert "whose weight is 0" in str(weighted["warnings"])
    assert "Its rows count equally" in str(repeated.warnings)


def test_a_labelled_table_with_no_names_may_lack_the_weight(both):
    unnamed = table_from_data(table(4).drop(columns="w").to_numpy(), "unnamed")
    found = evaluate_model(both[0].models["cslr"], unnamed, EvaluationSpec())
    assert found.test["auc"] > 0.6 and "Its rows count equally" in str(found.warnings)


def test_a_first_summary_names_the_weights_that_it_was_made_with(both):
    old = replace(both[0].models["cslr"], summary=None)
    new = table_from_data(table(5).rename(columns={"w": "count"}), "new")
    found, _ = recalibrate_model(old, new, RecalibrationSpec(weight="count"))
    assert found.summary.table.weight_in(new) == "count"


def test_recalibrating_heeds_the_weights(both):
    model, new = both[0].models["cslr"], table(5).query("fraud == 'no'")
    scores = model.decision_function(new)
    new["w"] = np.where(scores > np.median(scores), 1, 4)
    found, warnings = recalibrate_model(model, table_from_data(new, "new"), RecalibrationSpec())
    assert not found.guaranteed and "weights of the negatives differ" in warnings[-1]
    assert 0.03 < np.average(found.predict(new), weights=new.w) < 0.05
    even = table_from_data(new.assign(w=10), "new")
    assert recalibrate_model(model, even, RecalibrationSpec())[0].guaranteed
    with pytest.raises(InputError, match="ranks by value"):
        recalibrate_model(model, even, RecalibrationSpec(tpr=0.9))


def test_equal_weights_and_equal_values_change_nothing():
    X, y = payments().drop(columns="fraud"), payments().fraud
    plain = tune(X, y, **IN_MEMORY)
    same = tune(X.assign(one=1), y, sample_weight=np.full(len(X), 2), value="one", **IN_MEMORY)
    assert same.trials == plain.trials and same.methods["cslr"].guaranteed
    assert same.methods["cslr"].test["value_at_fpr"] == plain.methods["cslr"].test["tpr_at_fpr"]
    assert (same.models["cslr"].predict(X) == plain.models["cslr"].predict(X)).all()
    with pytest.raises(InputError, match="not those of the earlier job"):
        weights = np.full(len(X), 3)
        tune(X.assign(one=1), y, sample_weight=weights, extend=same, trials=3, executor="local")


def test_sampled_negatives_keep_the_guarantee_in_a_sweep():
    X, y = payments().drop(columns="fraud"), payments().fraud
    tables = {"a": (X, y, {"sample_weight": np.where(y == "no", 10, 1)})}
    (output,) = sweep(tables, **IN_MEMORY).outputs.values()
    assert output.methods["cslr"].guaranteed and set(output.test_scores.weights) == {1, 10}
    assert "sample_weight" not in output.models["cslr"].inputs.names


def with_cell(column, cell):
    frame = table(rows=400).astype({column: object})
    frame.loc[6, column] = cell
    return frame.astype({column: str})


@pytest.mark.parametrize(
    ("change", "spec", "cause"),
    [
        (lambda: with_cell("w", -1), {"weight": "w"}, "row 7: column 'w' holds '-1', which is neg"),
        (lambda: with_cell("w", ""), {"weight": "w"}, "row 7: column 'w' is empty"),
        (lambda: with_cell("w", "inf"), {"weight": "w"}, "'inf', which is no finite number"),
        (lambda: with_cell("w", "heavy"), {"value": "w"}, "'heavy', which is no finite number"),
        (lambda: with_cell("w", -1), {"value": "w"}, "value: .* which is negative"),
        (lambda: with_cell("w", 1e300), {"value": "w"}, "which is not between"),
        (lambda: table().assign(w=0), {"weight": "w"}, "is 0 for every row"),
        (lambda: table().eval("w = (fraud == 'no') * 1"), {"weight": "w"}, "0 for every positive"),
        (lambda: table().assign(w=0), {"value": "w"}, "no value to catch"),
        (lambda: table().eval("w = w * (fraud == 'yes')"), {"value": "w"}, "gives the label away"),
        (lambda: table().assign(w="2024-01-31"), {"value": "w"}, "holds dates"),
        (table, {"value": "country"}, "which is no finite number"),
        (table, {"weight": "fraud"}, "weight: 'fraud' is the label"),
        (table, {"value": "fraud"}, "value: 'fraud' is the label"),
        (table, {"value": "w", "weight": "w"}, "'w' is the weight"),
        (table, {"value": "w", "kinds": {"w": "text"}}, "must be numeric"),
        (table, {"value": "w", "objective": {"tpr": 0.9}}, "not with tpr"),
        (table, {"value": "w", "objective": {"metric": "auc"}}, "not with the metric auc"),
        (table, {"objective": {"metric": "value_at_fpr"}}, "needs a column of values"),
        (table, {"weight": "w", "methods": ["roll", "auc-dfo"]}, "weight: auc-dfo cannot take"),
        (table, {"weight": "w", "threshold": {"require_guarantee": True}}, "negatives differ"),
        (
            table,
            {"weight": "w", "test": table().drop(columns="w")},
            "weight: test.csv has no column 'w'",
        ),
        (table, {"value": "loss", "test": table().drop(columns="loss")}, "lacks column.*'loss'"),
    ],
)
def test_bad_weights_and_values_are_refused(change, spec, cause):
    with pytest.raises(InputError, match=cause):
        prepared(change(), **spec)
