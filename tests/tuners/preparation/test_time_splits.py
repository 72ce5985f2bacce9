import numpy as np
import pandas as pd
import pytest

from rolltune.roll import InputError
from rolltune.tuners.worker.folds import Folds
from support.jobs import finish
from support.tables import payments, prepared


def dated(days=200):
    rng = np.random.default_rng(1)
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, days, 2000), "D")
    return payments().assign(day=day.strftime("%d/%m/%Y"), card=rng.integers(0, 700, 2000)), day


@pytest.mark.parametrize("group", [None, "card"])
@pytest.mark.parametrize("objective", [{"fpr": 0.05}, {"tpr": 0.8}])
def test_each_role_comes_after_the_last(group, objective):
    frame, day = dated()
    job = prepared(frame, split={"time": "day", "group": group}, objective=objective)
    roles = [rows.numbers - 1 for rows in (job.problem.rows, job.calibration, job.test)]
    assert day[roles[0]].max() < day[roles[1]].min() <= day[roles[1]].max() < day[roles[2]].min()
    assert len(job.test) >= (0.5 if group else 1) * np.sum(day >= day[roles[2]].min())
    assert "day" not in job.inputs.names
    if group:
        cards = [set(frame["card"][rows]) for rows in roles]
        assert sum(map(len, cards)) == len(set.union(*cards))
    else:
        assert len(job.test) == pytest.approx(400, abs=10)


def test_a_fold_trains_on_earlier_rows_alone():
    frame, day = dated()
    problem = prepared(frame, split={"time": "day"}).problem
    days = day[problem.rows.numbers - 1]
    for number in range(3):
        earlier = days < days[problem.fold == number].min()
        training = Folds(problem).validation(number).training
        np.testing.assert_array_equal(training.positive, problem.rows.positive[earlier])


def test_no_guarantee_is_claimed():
    frame, methods = dated()[0], ["cslr", "roll-linear", "roll-blend"]
    result = finish(prepared(frame, split={"time": "day"}, methods=methods, trials=2))
    assert [found.guaranteed for found in result.methods.values()] == [False] * 3
    assert "no guarantee" in " ".join(result.warnings)
    with pytest.raises(InputError, match=r"With split\.time there is no guarantee"):
        prepared(frame, split={"time": "day"}, threshold={"require_guarantee": True})


def test_a_test_file_from_the_past_gets_a_warning():
    frame = dated()[0]
    assert "earlier than the latest" in " ".join(
        prepared(frame, frame, split={"time": "day"}).warnings
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.assign(day=f["day"].mask(f.index == 4)), "row 5: column 'day' holds ''"),
        (lambda f: f.assign(day=f.index % 3), "end at 3 different time"),
        (
            lambda f: f.assign(day=f.index + 5000 * (f["fraud"] == "no")),
            "the test, have no positive",
        ),
    ],
)
def test_times_that_cannot_split_the_rows_are_refused(change, message):
    with pytest.raises(InputError, match=f"split.time: .*{message}"):
        prepared(change(dated()[0]), split={"time": "day"})
