import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from rolltune.tuners.results import Trial
from rolltune.tuners.results.curves import best_by_trial, roc_curve
from rolltune.tuners.spec import Objective

SCORES = st.lists(st.integers(-5, 5), min_size=1, max_size=60).map(np.array)


@given(SCORES, SCORES)
def test_a_roc_curve_is_scikit_learns_even_with_ties(negatives, positives):
    labels = np.repeat([0, 1], [len(negatives), len(positives)])
    fprs, tprs, _ = metrics.roc_curve(labels, [*negatives, *positives], drop_intermediate=False)
    ours = roc_curve(negatives, positives, 10, through=[0.37])
    assert ours[1] == pytest.approx([tprs[fprs <= fpr + 1e-12].max() for fpr in ours[0]])


@given(st.lists(st.none() | st.integers(0, 9), max_size=30), st.sampled_from(["fpr", "tpr"]))
def test_lines_through_the_best_by_trial_give_the_running_best(values, kind):
    trials = [Trial(method="m", number=0, params={}, state="succeeded", value=v) for v in values]
    curve = best_by_trial(trials, Objective.parse({kind: 0.5}))
    for count in range(1, len(values) + 1):
        if seen := [value for value in values[:count] if value is not None]:
            best = max(seen) if kind == "fpr" else min(seen)
            assert np.interp(count, list(curve), list(curve.values())) == best
        else:
            assert count not in curve
