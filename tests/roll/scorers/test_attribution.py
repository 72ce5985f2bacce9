import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pytest
import torch

from rolltune.roll.scorers import ScorerPack, grow_network, network_scores
from rolltune.roll.scorers.attribution import Turn, attribute

RNG = np.random.default_rng(0)
ROWS, REFERENCE = 2 * RNG.normal(size=(60, 6)), RNG.normal(size=6) / 2
# The last two features are one column's.
GROUPS = np.array([0, 1, 2, 3, 4, 4])
SUMS = np.eye(5)[GROUPS]
LINEAR = ScorerPack("linear", {"linear": RNG.normal(size=(1, 6)), "bias": np.ones(1)})
NETWORK = grow_network(LINEAR, 16, seed=0)
NETWORK.weights["output"][:] = RNG.normal(size=16)


@dataclass(frozen=True)
class Unknown(ScorerPack):
    formula: object

    def scores(self, features):
        return self.formula(features)[None]


def shapley_values(scorer):
    """By the definition, over every subset of the groups."""

    def score(some):
        return scorer.scores(np.where(np.isin(GROUPS, some), ROWS, REFERENCE))[0].astype(float)

    values = np.zeros((len(ROWS), 5))
    for group in range(5):
        others = [other for other in range(5) if other != group]
        for some in (some for size in range(5) for some in combinations(others, size)):
            values[:, group] += (score([*some, group]) - score(some)) / math.comb(4, len(some)) / 5
    return values


def found(scorer, rows=ROWS):
    values, base = attribute(scorer, rows, REFERENCE, GROUPS)
    np.testing.assert_allclose(values.sum(axis=1) + base, scorer.scores(rows)[0], atol=1e-5)
    return values @ SUMS


@pytest.mark.parametrize(
    "scorer",
    [LINEAR, Unknown("new", {}, lambda x: x[:, 0] * np.sin(x[:, 1]) + x[:, 2] * x[:, 4] * x[:, 5])],
)
def test_effects_of_one_or_two_columns_are_exact(scorer):
    np.testing.assert_allclose(found(scorer), shapley_values(scorer), atol=1e-5)


@pytest.mark.parametrize("scorer", [NETWORK, Unknown("new", {}, lambda x: NETWORK.scores(x)[0])])
def test_estimates_are_near_the_shapley_values_whatever_the_other_rows(scorer):
    ours, exact = found(scorer), shapley_values(scorer)
    assert np.abs(ours - exact).sum() < 0.2 * np.abs(exact).sum()
    assert np.mean(ours.argmax(axis=1) == exact.argmax(axis=1)) >= 0.9
    np.testing.assert_allclose(found(scorer, ROWS[7:8]), ours[7:8], atol=1e-9)


def test_a_bags_members_share_the_work_of_one_estimate():
    calls = []
    scorer = Unknown("new", {}, lambda x: calls.append(x) or NETWORK.scores(x)[0])
    found(scorer)
    alone, exact = len(calls), shapley_values(NETWORK)
    parts = [attribute(scorer, ROWS, REFERENCE, GROUPS, Turn(n, 3)).values for n in range(3)]
    assert len(calls) - alone < 1.1 * alone
    assert np.abs(sum(parts) @ SUMS / 3 - exact).sum() < 0.1 * np.abs(exact).sum()


def test_a_networks_are_its_integrated_gradients():
    steps = (np.arange(2000) + 0.5)[:, None, None] / 2000
    path = torch.tensor((REFERENCE + steps * (ROWS - REFERENCE)).reshape(-1, 6), requires_grad=True)
    network_scores({n: torch.tensor(w) for n, w in NETWORK.weights.items()}, path).sum().backward()
    integrated = path.grad.numpy().reshape(2000, -1, 6).mean(axis=0) * (ROWS - REFERENCE)
    np.testing.assert_allclose(found(NETWORK), integrated @ SUMS, atol=0.01)
