"""The benchmarks are not timed here. These check that they compare like with like, and resume."""

import numpy as np
import pytest

from benchmarks.by_hand_objective import validate
from benchmarks.record import AtLeast, AtMost, Figure, Record
from benchmarks.sweeps import same_search
from support.jobs import finish
from support.tables import payments, prepared

ROLL = {"bandwidth_scale": 3.0, "train_fpr": 0.4, "lr": 0.05}


@pytest.mark.parametrize(
    ("method", "params"),
    [("cslr", {"c_pos": 300.0, "l2": 3.0}), ("roll-linear", ROLL), ("roll", ROLL)],
)
def test_the_baseline_trains_the_model_that_rolltune_does(method, params):
    job = prepared(payments(20_000, 3000), methods=[method], space={method: params})
    by_hand = validate(same_search(job.problem, method, trials=1), params)
    assert by_hand == pytest.approx(finish(job).trials[0].value, abs=0.004)


def test_a_run_resumes_without_measuring_again(tmp_path):
    def measure(size):
        return np.random.default_rng().random(size).tolist()

    first, resumed = (Record(tmp_path / "run.json", tmp_path).once(measure, 3) for _ in range(2))
    assert resumed == first
    assert len(Record(tmp_path / "run.json", tmp_path).once(measure, 2)) == 2


def test_a_miss_is_marked():
    missed = ["MISSED" in str(Figure("x", 2, t)) for t in (AtLeast(3), AtMost(1), AtMost(2), None)]
    assert missed == [True, True, False, False]
