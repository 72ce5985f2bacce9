import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from rolltune.roll import InputError, load_model
from rolltune.tuners import tune
from support.jobs import finish
from support.product import ONE_SPLIT
from support.tables import payments, prepared


def tune_payments(frame=None, **options):
    frame = payments() if frame is None else frame
    options = {"executor": "local", "trials": 3} | ONE_SPLIT | options
    return tune(frame.drop(columns="fraud"), frame["fraud"], **options)


def test_a_trials_value_is_its_mean_over_folds_that_fit_their_own_scaling():
    frame = payments()[["amount", "distance", "fraud"]]
    spec = {"methods": ["cslr"], "space": {"cslr": {"c_pos": 4, "l2": 0.5}}}
    output = tune_payments(frame, fpr=0.05, metric="auc", **spec)
    problem = prepared(frame, **spec).problem
    x, y, areas = problem.rows.features.frame.to_numpy(), problem.rows.positive, []
    for fold in range(3):
        train = problem.fold != fold
        scaled = (x - x[train].mean(axis=0)) / x[train].std(axis=0)
        model = LogisticRegression(C=2 / train.sum(), class_weight={True: 4, False: 1}, tol=1e-10)
        model.fit(scaled[train], y[train])
        areas.append(roc_auc_score(y[~train], model.decision_function(scaled[~train])))
    assert output.methods["cslr"].validation == pytest.approx(np.mean(areas), abs=1e-9)


@pytest.mark.parametrize("target", [{"fpr": 0.05}, {"tpr": 0.8}], ids=str)
def test_the_threshold_keeps_its_target_on_new_rows(target):
    output, new = tune_payments(**target), payments(40_000, 5000, seed=9)
    best = (max if "fpr" in target else min)(
        output.methods, key=lambda m: output.methods[m].validation
    )
    assert output.best_method == best == "roll"
    for name, model in output.models.items():
        flagged = (
            new["fraud"].to_frame().assign(flag=model.predict(new)).groupby("fraud")["flag"].mean()
        )
        assert output.methods[name].guaranteed
        assert 0.01 < flagged["no"] <= 0.05 if "fpr" in target else 0.8 <= flagged["yes"] < 1
        caught = output.methods[name].test_positives
        exact = binomtest(caught.flagged, caught.rows).proportion_ci()
        assert (caught.low, caught.high) == pytest.approx(tuple(exact))


def test_labels_unrelated_to_the_features_give_chance_and_no_winner():
    frame, rates, verdicts = payments(4000, 500), [], []
    for seed, outer_folds in ((1, 2), (2, 1), (3, 1)):
        labels, split = payments(4000, 500, seed=seed)["fraud"], {"outer_folds": outer_folds}
        output = tune_payments(frame.assign(fraud=labels), fpr=0.05, split=split | {"folds": 2})
        rates += [method.test["tpr_at_fpr"] for method in output.methods.values()]
        verdicts += [c.verdict for c in output.comparisons]
    assert np.mean(rates) == pytest.approx(0.05, abs=0.03) and max(rates) < 0.16
    # Up to one job in twenty may claim a winner by chance.
    assert verdicts.count("no_detectable_difference") >= len(verdicts) - 1


def test_arrays_work_and_the_saved_model_predicts_the_same(tmp_path):
    frame = payments()
    x, y = frame[["amount", "age"]].to_numpy(), (frame["fraud"] == "yes").to_numpy()
    output = tune(x, y, fpr=0.05, methods=["cslr"], trials=3, executor="local", **ONE_SPLIT)
    output.save(tmp_path)
    scores = load_model(tmp_path / "models" / "cslr").decision_function(x)
    np.testing.assert_array_equal(
        scores[output.test_scores.numbers - 1], output.test_scores.scores["cslr"]
    )
    with pytest.raises(InputError, match="already holds"):
        output.save(tmp_path)
    with pytest.raises(InputError, match="X has 2,000 rows, but y"):
        tune(x, y[1:], executor="local")


def test_a_job_starts_from_given_points_and_from_an_earlier_best(tmp_path):
    first = tune_payments(methods=["cslr"], start={"cslr": [{"c_pos": 7, "l2": 1e-6}]}, trials=1)
    assert first.methods["cslr"].best_params == {"c_pos": 7, "c_neg": 1, "l2": 1e-6}
    first.save(tmp_path)
    narrower = {"cslr": {"l2": {"low": 0.01, "high": 1}}}
    for earlier in (first, tmp_path):
        second = tune_payments(methods=["cslr"], start_from=earlier, space=narrower)
        assert second.trials[0].params == {"c_pos": 7, "c_neg": 1, "l2": 0.01}
    with pytest.raises(InputError, match=r"^start.cslr.0: l2 cannot be 1e-06"):
        tune_payments(start=first.spec.start, space=narrower)
    with pytest.raises(InputError, match="none of these methods, only cslr"):
        tune_payments(methods=["roll"], start_from=first)


def test_a_model_that_worsens_as_it_trains_has_one_state_for_all_its_figures(tmp_path):
    def outcome(lr):
        space = {"mae-linear": {"lr": lr, "weight": 0.02, "pull": 0}}
        job = prepared(methods=["mae-linear"], space=space)
        return job, finish(job)

    (_, start), (job, worse) = outcome(1e-9), outcome(30.0)
    found = worse.methods["mae-linear"]
    assert found.validation < start.methods["mae-linear"].validation - 0.05
    worse.save(tmp_path / "out")
    scores = load_model(tmp_path / "out" / "models" / "mae-linear").decision_function(payments())
    assert found.threshold in scores[job.calibration.numbers - 1]
    assert found.test["auc"] == pytest.approx(
        roc_auc_score(job.test.positive, scores[job.test.numbers - 1])
    )
