import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from rolltune.roll import load_model
from rolltune.roll.fitting.ensemble import ensemble
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.methods.portfolio import PORTFOLIO
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.tasks import Failure
from support.jobs import finish
from support.tables import notes, payments, prepared

SMALL = {"methods": ["cslr", "ensemble"], "trials": 2}


def test_the_selection_finds_the_true_log_odds_and_drops_noise():
    rng = np.random.default_rng(0)
    truth = rng.normal(-2, 1.5, 20_000)
    positive, errors = rng.random(20_000) < expit(truth), rng.normal(0, 0.5, (2, 20_000))
    members = [truth + errors[0], 50 * (truth - errors[0]), truth + errors[1] + 7, errors[1]]
    scores = np.column_stack(members)
    pack = ensemble(TrainingRows(scores, positive), Context(), [{"rounds": 30}])
    best = log_loss(positive, expit(truth))
    assert log_loss(positive, expit(pack.scores(scores)[0])) < best + 0.002
    assert log_loss(positive, expit(members[0])) > best + 0.008
    assert pack.weights["linear"][0, 3] == 0


def test_it_is_chosen_and_its_saved_model_scores_as_it_did(tmp_path):
    output = finish(prepared(test=(test := payments(10_000, 800, seed=1)), **SMALL))
    found = output.methods["ensemble"]
    assert output.best_method == "ensemble" and set(found.members) <= {"cslr", *PORTFOLIO}
    assert found.test["auc"] > output.methods["cslr"].test["auc"] + 0.02
    output.save(tmp_path)
    folder = tmp_path / "models" / "ensemble"
    assert {file.name for file in folder.iterdir()} == {"model.json", "weights.safetensors"}
    scores = load_model(folder).decision_function(test)
    np.testing.assert_array_equal(scores, output.test_scores.scores["ensemble"])
    assert (
        f"ensemble combines {', '.join(found.members[:-1])} and"
        in (tmp_path / "report.html").read_text()
    )


def test_with_unrelated_labels_it_finds_nothing_and_is_not_chosen(brief_training):
    outputs = []
    for rng in map(np.random.default_rng, range(4)):
        columns = {name: [f"c{n}" for n in rng.integers(0, 400, 1200)] for name in ("shop", "card")}
        columns |= {"note": notes(rng, np.zeros(1200, bool)), "x": rng.random(1200)}
        outputs.append(
            finish(prepared(pd.DataFrame(columns | {"fraud": rng.random(1200) < 0.3}), **SMALL))
        )
    # The mean's standard error is 0.02.
    assert np.mean([o.methods["ensemble"].test["auc"] for o in outputs]) == pytest.approx(
        0.5, abs=0.05
    )
    assert np.mean([o.methods["ensemble"].validation for o in outputs]) < 0.12
    assert {output.best_method for output in outputs} == {"cslr"}


def test_a_time_limit_gives_the_ensemble_so_far():
    output = finish(prepared(**SMALL, time_limit_s=1), seconds_used=1)
    assert set(output.methods["ensemble"].members) == {"cslr", next(iter(PORTFOLIO))}
    assert any("time limit left" in warning for warning in output.warnings)


def test_it_does_without_a_member_that_fails_and_needs_no_other_method(brief_training):
    job = prepared(methods=["ensemble"])
    scheduler, evaluator = Scheduler(job.problem), Evaluator(job.problem)
    while task := scheduler.next_task():
        scheduler.record(
            task, Failure("Lost.") if task.method == "splines" else evaluator.run(task)
        )
    output = conclude(job, scheduler)
    assert output.best_method == "ensemble" and "splines" not in output.methods["ensemble"].members
    assert "The ensemble lacks its member splines. Lost." in output.warnings


@pytest.mark.parametrize("resources", [{}, {"gpus": 0.5}, {"gpus_by_need": 0.25}], ids=str)
def test_the_deep_member_joins_only_where_the_job_has_a_gpu(resources):
    scheduler = Scheduler(prepared(methods=["ensemble"], resources=resources).problem)
    members = [task.method for task in iter(scheduler.next_task, None)]
    assert len(members) == 5 + bool(resources)
    assert ("deep-network" in members) == bool(resources)
