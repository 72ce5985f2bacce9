import numpy as np
import optuna
import pytest
from ray import tune

from rolltune.roll import InputError
from rolltune.tuners import DFOTRSampler, DFOTRSearch, minimize

NAMES = [f"x{n}" for n in range(2001)]


def as_a_function():
    minimize(np.sum, np.zeros(len(NAMES)))


def in_optuna():
    space = dict.fromkeys(NAMES, optuna.distributions.FloatDistribution(0, 1))
    study = optuna.create_study(sampler=DFOTRSampler())
    study.add_trial(
        optuna.create_trial(params=dict.fromkeys(NAMES, 0), distributions=space, value=0)
    )
    study.ask(space)


def in_ray_tune():
    DFOTRSearch(dict.fromkeys(NAMES, tune.uniform(0, 1)))


@pytest.mark.parametrize("search", [as_a_function, in_optuna, in_ray_tune])
def test_too_many_variables_are_refused(search):
    with pytest.raises(InputError, match="up to 2,000 variables, not 2,001"):
        search()
