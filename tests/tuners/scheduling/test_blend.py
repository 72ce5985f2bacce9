import numpy as np
import pandas as pd
import pytest

from rolltune.roll.model.blend import Member
from rolltune.roll.scorers import ScorerPack
from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.scheduling.choice import choose_method
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.tasks import Fitted
from support.jobs import finish
from support.tables import payments, prepared

SMALL = {"methods": ["cslr", "trees", "roll-blend"], "space": {"trees": {"rounds": 20}}}


def test_a_member_gives_the_log_odds_of_its_quantile_and_keeps_the_order_beyond_them():
    identity = ScorerPack("linear", {"linear": np.ones((1, 1)), "bias": np.zeros(1)})
    member = Member.fit(identity, np.random.default_rng(0).logistic(50, 3, (20_000, 1)))
    np.testing.assert_allclose(
        member.rarity(50 + 3 * np.arange(-4, 5)), np.arange(-4, 5), atol=0.15
    )
    assert (np.diff(member.rarity(np.array([-1e9, -1e3, 50, 1e3, 1e9]))) > 0).all()


def test_the_blend_beats_members_that_each_see_a_part():
    rng = np.random.default_rng(0)
    fraud = rng.random(12_000) < 0.15
    columns = {f"x{n}": rng.normal(0.4 * fraud) for n in range(12)}
    frame = pd.DataFrame(columns | {"wide": rng.normal(0, 1 + 3 * fraud), "fraud": fraud})
    stumps = {"trees": {"rounds": 6, "leaves": 3, "feature_share": 1}}
    output = finish(prepared(frame, **SMALL | {"space": stumps}))
    cslr, trees, blend = (found.test["tpr_at_fpr"] for found in output.methods.values())
    assert blend > max(cslr, trees) + 0.05 and output.best_method == "roll-blend"
    assert sorted(output.methods["roll-blend"].members) == ["cslr", "trees"]


def test_no_trial_sees_the_rows_that_judge_the_blend():
    job, changed = prepared(**SMALL), payments()
    changed.loc[job.problem.rows.numbers[job.problem.fold == 3] - 1, ["amount", "distance"]] = 1
    before, after = finish(job), finish(prepared(changed, **SMALL))
    assert before.trials == after.trials
    assert after.methods["roll-blend"].validation < before.methods["roll-blend"].validation - 0.1


@pytest.mark.parametrize("objective", [{"fpr": 0.05}, {"tpr": 0.8}], ids=str)
def test_the_blend_loses_only_to_a_method_that_is_clearly_ahead(objective):
    run_locally(
        scheduler := Scheduler(prepared(objective=objective, **SMALL | {"trials": 2}).problem)
    )
    search = scheduler.searches["roll-blend"]
    _, single = search.ending.untuned
    for blend, wins in ((single, True), (-single, False)):
        search.ending = Fitted("blend", b"", np.array([blend, single]))
        assert (choose_method(scheduler)[0] == "roll-blend") == wins


def test_a_resumed_job_ends_with_the_same_blend():
    whole = finish(prepared(**SMALL))
    assert finish(prepared(**SMALL), recorded=whole.trials[:-3]).methods == whole.methods


def test_the_last_bit_of_a_tied_score_does_not_matter():
    identity = ScorerPack("linear", {"linear": np.ones((1, 1)), "bias": np.zeros(1)})
    member = Member.fit(identity, np.arange(3.0).repeat(500)[:, None])
    assert np.ptp(member.rarity(1 + np.array([-1e-7, 0, 1e-7]))) < 1e-5
