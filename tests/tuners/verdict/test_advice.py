import numpy as np
import pandas as pd
import pytest

from rolltune.tuners.report.page import render_report
from rolltune.tuners.results.advice import advise
from support.jobs import finish
from support.tables import prepared


def job(signal, present=None, **spec):
    """`signal` and `present` say how far the feature and the present score set positives apart."""
    rng = np.random.default_rng(0)
    fraud = rng.random(4000) < 0.2
    frame = pd.DataFrame({"x": rng.normal(signal * fraud), "fraud": fraud})
    if present is not None:
        frame["present"], spec["baseline_score"] = rng.normal(present * fraud), "present"
    return finish(prepared(frame, methods=["cslr"], trials=1, **spec))


@pytest.mark.parametrize("objective", [{"fpr": 0.05}, {"tpr": 0.8}], ids=str)
@pytest.mark.parametrize(
    ("signal", "present", "action", "reason"),
    [
        (2, None, "deploy", "better than chance"),
        (2, 0.5, "deploy", "beats your present model"),
        (0.5, 2, "keep_baseline", "cslr is behind it:"),
        (0, 2, "keep_baseline", "cslr is behind it:"),
        (0, None, "not_ready", "told from chance"),
    ],
)
def test_the_advice_follows_the_evidence(signal, present, action, reason, objective):
    output = job(signal, present, objective=objective)
    assert (output.advice.action, output.advice.method) == (action, "cslr")
    assert reason in output.advice.reason
    report = render_report(output)
    assert ("Deploy cslr" in report) == ("rolltune predict" in report) == (action == "deploy")


def test_a_model_that_ranks_well_but_catches_nothing_is_not_ready():
    rng = np.random.default_rng(0)
    fraud = rng.random(4000) < 0.2
    # The highest values all belong to negatives.
    frame = pd.DataFrame({"x": np.where(fraud, 0.9, rng.random(4000)), "fraud": fraud})
    output = finish(prepared(frame, methods=["cslr"], trials=1))
    found = output.methods["cslr"]
    assert found.test_intervals["auc"].low > 0.5 and found.test_positives.flagged == 0
    assert output.advice.action == "not_ready" and "catches none" in output.advice.reason


def test_a_result_that_was_stored_without_advice_gets_the_same():
    output = job(0.5, 2)
    assert advise(output.model_copy(update={"advice": None})) == output.advice
