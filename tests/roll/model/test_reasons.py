import csv
import gc
import io
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from releases.own_scorer import small_network
from rolltune.roll import InputError, load_model
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.model import reviews, tables_of
from rolltune.roll.model.contributions import Explainer
from rolltune.roll.model.predictions import write_predictions
from rolltune.roll.model.predictor import Valuation
from rolltune.roll.model.review import Asked
from rolltune.roll.model.valued import Valued
from rolltune.tuners import tune
from support.models import every_kind_of_column, mixed_models
from support.product import ONE_SPLIT
from support.tables import CHECKOUT
from support.training import training_briefly

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RELEASE = CHECKOUT / "tests" / "releases" / "0.1.0"
NEW = every_kind_of_column(60, seed=1).drop(columns="fraud")


def contributions(model, rows):
    """They must sum to the score less the base."""
    ((_, features, scores),) = model.scored(tables_of(model, rows), [])
    explainer = Explainer(model.predictor, model.inputs, model.level_shares)
    values, base = explainer.contributions(features)
    np.testing.assert_allclose(values.sum(axis=1) + base, scores, rtol=1e-4, atol=1e-4)
    return pd.DataFrame(values.toarray(), columns=explainer.names)


def with_causes(rows, seed):
    """Each positive stands out in one column, which `cause` names."""
    rng = np.random.default_rng(seed)
    cause = rng.choice(["", "=size", "age", "shop"], rows, p=[0.7, 0.1, 0.1, 0.1])
    frame = {
        "noise": rng.normal(size=rows),
        "=size": rng.normal(100 + 80 * (cause == "=size"), 10).round(1),
        "age": np.where(cause == "age", np.nan, rng.normal(40, 5, rows).round()),
        "shop": np.where(cause == "shop", "a;=1+1", rng.choice(["north", "south"], rows)),
    }
    return pd.DataFrame(frame), cause


@pytest.fixture(scope="module")
def models():
    rows, cause = with_causes(600, seed=0)
    spec = {"methods": ["cslr", "roll", "trees"], "trials": 1, "executor": "local"} | ONE_SPLIT
    with training_briefly():
        return tune(rows, cause != "", fpr=0.05, **spec).models


@pytest.mark.parametrize("method", ["cslr", "roll", "trees"])
def test_the_first_reason_is_the_true_cause_with_its_value(models, method):
    rows, cause = with_causes(300, seed=1)
    found = models[method].review(rows, reasons=6)
    flagged = found["prediction"] == 1
    assert set(found["reason_1"][~flagged]) == set(found["reason_5"]) == {""}
    shown = rows.assign(age="(empty)", **{"=size": rows["=size"].map("{:g}".format)})
    caught = np.flatnonzero(flagged & (cause != ""))
    expected = [f"{cause[row]}={shown[cause[row]][row]}" for row in caught]
    assert len(caught) > 70 and found["reason_1"][caught].tolist() == expected


def test_a_linear_contribution_is_the_score_less_its_mean_over_that_column(models):
    model, (rows, _) = models["cslr"], with_causes(20, seed=1)
    found, scores = contributions(model, rows), model.decision_function(rows)
    shares = model.level_shares["shop"]
    assert shares["a;=1+1"] == pytest.approx(0.13, abs=0.04)
    mean = sum(p * model.decision_function(rows.assign(shop=s)) for s, p in shares.items())
    np.testing.assert_allclose(found["shop"], scores - mean, atol=1e-4)
    centred = rows.assign(noise=model.predictor.preprocessor.columns[0].centre)
    np.testing.assert_allclose(found["noise"], scores - model.decision_function(centred), atol=1e-4)


@pytest.mark.parametrize("column", NEW)
def test_in_a_linear_model_a_column_gets_all_of_its_own_effect(column):
    model, changed = mixed_models()["cslr"], NEW.assign(**{column: np.roll(NEW[column], 1)})
    moved = contributions(model, changed) - contributions(model, NEW)
    assert moved[column].abs().max() > 1e-3 > moved.drop(columns=column).abs().max(axis=None)


@pytest.mark.parametrize("method", ["roll", "roll-trees", "ensemble"])
def test_contributions_add_up_through_derived_features_bags_and_blends(method):
    found = contributions(mixed_models()[method], NEW)
    assert list(found) == list(NEW) and found["amount"].abs().max() > 0


def test_a_values_term_goes_to_its_column():
    plain = mixed_models()["cslr"]
    doubling = [[-1e3, 1e3], [-2e3, 2e3]]
    valuation = Valuation(column="quantity", knots=doubling, multiple=0.5, floor=1, fill=20)
    valued = replace(plain, predictor=Valued(plain.predictor, valuation))
    expected = 2 * contributions(plain, NEW)
    expected["quantity"] += 0.5 * np.log((NEW["quantity"] + 1) / 21)
    np.testing.assert_allclose(contributions(valued, NEW), expected, atol=1e-6)


@pytest.mark.parametrize("folder", sorted(RELEASE.glob("outputs/*/models/*")), ids=str)
def test_every_kind_of_released_model_has_reasons_but_no_probabilities(folder):
    model = load_model(folder, scorer=small_network if "own-scorer" in folder.parts else None)
    rows = RELEASE / ("sparse-new.svm" if model.inputs.sparse else "dense-new.csv")
    queue, largest = model.review(rows, top=3, reasons=1), contributions(model, rows).idxmax(axis=1)
    assert [reason.partition("=")[0] for reason in queue["reason_1"]] == [
        *largest[queue["row"] - 1]
    ]
    with pytest.raises(InputError, match=r"version 0\.1\.0.*rolltune recalibrate"):
        model.predict_proba(rows)


def batches(frame, size):
    for start in range(0, len(frame), size):
        yield replace(table_from_data(frame[start : start + size], "new"), rows_before=start)


@pytest.mark.parametrize("top", [1, 25, 1000])
def test_the_top_of_a_stream_is_the_sorted_whole_with_ties_in_order(top):
    model, rows = mixed_models()["cslr"], pd.concat([NEW, NEW], ignore_index=True)
    whole = replace(model, threshold=-np.inf).review(rows, probability=True, reasons=2)
    whole = whole.sort_values("score", ascending=False, kind="stable")[:top]
    (queue,) = reviews(model, batches(rows, 17), Asked(True, 2, top, ["shop"]), [])
    found = pd.DataFrame(queue.columns(), whole.index)
    assert list(found) == ["row", "shop", *whole] and (found["row"] == whole.index + 1).all()
    assert found["shop"].tolist() == rows["shop"][whole.index].tolist()
    same = ["score", "probability", "reason_1", "reason_2"]
    assert found[same].to_dict() == whole[same].to_dict()


def test_the_top_keeps_no_batch_and_explains_only_its_own_rows(monkeypatch):
    model, texts, explained = mixed_models()["cslr"], [], []
    scored, explain = type(model).scored, Explainer.contributions

    def watched(*arguments):
        for batch in scored(*arguments):
            texts.append(weakref.ref(batch[1].texts["note"]))
            yield batch
        gc.collect()
        assert sum(text() is not None for text in texts) == 1 < len(texts)

    monkeypatch.setattr(type(model), "scored", watched)
    monkeypatch.setattr(
        Explainer, "contributions", lambda e, rows: explained.append(len(rows)) or explain(e, rows)
    )
    list(reviews(model, batches(NEW, 10), Asked(reasons=1, top=7), []))
    assert explained == [7]
    found = list(reviews(model, batches(NEW, 30), Asked(reasons=1), []))
    assert explained[1:] == [review.flags.sum() for review in found]


def test_a_reason_never_runs_as_a_formula_and_any_other_name_may_be_kept(models):
    rows, out = with_causes(100, seed=1)[0].assign(row=7, reason_1=8), io.StringIO()
    write_predictions(models["cslr"], batches(rows, 100), Asked(reasons=1, keep=["row"]), out)
    header, *lines = csv.reader(io.StringIO(out.getvalue()))
    assert header == ["row", "score", "prediction", "reason_1"]
    assert {"shop=a;'=1+1", "'=size=1"} <= {line[-1][: 8 + 4 * (";" in line[-1])] for line in lines}
    with pytest.raises(InputError, match="'reason_1' of its own"):
        write_predictions(models["cslr"], batches(rows, 100), Asked(False, 1, 5, ["reason_1"]), out)


@pytest.mark.parametrize("asked", [{"top": 0}, {"top": 2.5}, {"reasons": -1}, {"reasons": 101}])
def test_a_bad_count_is_refused_by_name(models, asked):
    with pytest.raises(InputError, match=f"^{next(iter(asked))}: Give a count"):
        models["cslr"].review(NEW, **asked)
