import numpy as np
import pytest

from rolltune.roll.roc.metrics import nearby_area
from rolltune.roll.roc.target import Target
from rolltune.tuners.results import Trial
from rolltune.tuners.scheduling.steady_choice import steady_best
from rolltune.tuners.spec import Objective


def trials(*measures):
    return [
        Trial(method="roll", number=n, params={}, state="succeeded", value=v, auc=0.9, nearby=near)
        for n, (v, near) in enumerate(measures)
    ]


@pytest.mark.parametrize(
    ("objective", "values"), [({"fpr": 0.01}, (0.6, 0.58, 0.5)), ({"tpr": 0.9}, (0.2, 0.22, 0.3))]
)
def test_a_lead_within_noise_does_not_decide_unless_rows_are_many(objective, values):
    found = trials(*zip(values, (0.6, 0.7, 0.8), strict=True))
    chosen = [steady_best(found, Objective.parse(objective), rows).number for rows in (50, 5000)]
    assert chosen == [1, 0]


def test_the_nearby_area_reaches_to_four_times_the_rate():
    negatives, positives = np.arange(100.0), np.array([99.5, 97.5])
    assert nearby_area(Target("fpr", 0.01), negatives, positives) == pytest.approx(0.75)
    assert nearby_area(Target("tpr", 0.99), -positives, -negatives) == pytest.approx(2.75 / 3.5)


@pytest.mark.parametrize("objective", [Objective(fpr=0.01), Objective(tpr=0.9)], ids=["fpr", "tpr"])
def test_it_chooses_truly_better_scorers_than_the_highest_value_does(objective):
    rng, gains = np.random.default_rng(0), []
    for _ in range(300):
        shifts = rng.uniform(1.5, 2.5, 12)
        scores = rng.normal(size=640) * 0.8 + rng.normal(size=(12, 640)) * 0.6
        classes = [(s[:600], s[600:] + shift) for s, shift in zip(scores, shifts, strict=True)]
        found = trials(
            *((objective.measure(*c), nearby_area(objective.target, *c)) for c in classes)
        )
        steady, highest = (steady_best(found, objective, rows).number for rows in (40, 5000))
        gains.append(shifts[steady] - shifts[highest])
    assert np.mean(gains) > 2 * np.std(gains) / len(gains) ** 0.5
