"""The GPU against the CPU. `make cuda` runs this without installing anything, even pytest."""

import unittest
from contextlib import contextmanager
from itertools import count

import numpy as np
import torch

from rolltune.roll import ROLLLoss
from rolltune.roll.fitting.cslr import cslr
from rolltune.roll.fitting.deep import roll_deep
from rolltune.roll.fitting.roll import roll
from rolltune.roll.losses.pointwise import balanced_cross_entropy
from rolltune.roll.losses.roll import roll_loss
from rolltune.roll.roc.metrics import auc
from rolltune.roll.roc.target import Target
from rolltune.roll.scorers import network_scores
from rolltune.roll.scorers.deep import Ramps, blank_deep
from rolltune.roll.training.batches import training_batches
from rolltune.roll.training.deep_on_device import DeepOnDevice
from rolltune.roll.training.deep_start import _averages
from rolltune.roll.training.inputs import Context, TrainingRows, device_features
from rolltune.roll.training.network_start import network_start
from rolltune.roll.training.trainer import Adam, OnScores, Recipe, train_weights

USUAL = {"kernel": "logistic", "bandwidth_rule": "silverman", "cross_entropy": 0, "pull": 15}
ROLL = [
    USUAL | {"bandwidth_scale": 1, "train_fpr": 0.05, "lr": 0.02},
    USUAL | {"bandwidth_scale": 0.4, "train_fpr": 0.2, "lr": 0.003, "bandwidth_rule": "fixed"},
]
CSLR = [{"c_pos": 9, "c_neg": 1, "l2": 1e-3}, {"c_pos": 0.1, "c_neg": 1, "l2": 1e-8}]


def make_fold(device, dtype, flags=0):
    rng = np.random.default_rng(0)
    positive = rng.random(3000) < 0.1
    features = rng.normal(positive[:, None], 1 + positive[:, None], (3000, 4)).astype(dtype)
    features[:, :flags] = features[:, :flags] > 1
    return TrainingRows(features, positive), Context(Target("fpr", 0.05), device=device)


@contextmanager
def forbidding_waits(loss):
    """The loss, whose first step may send its settings. From then on, any wait is an error."""
    steps = count()

    def strict_loss(scores, negatives):
        torch.cuda.set_sync_debug_mode("error" if next(steps) else "default")
        return loss(scores, negatives)

    try:
        yield strict_loss
    finally:
        torch.cuda.set_sync_debug_mode("default")


@unittest.skipUnless(torch.cuda.is_available(), "There is no CUDA device.")
class TestCuda(unittest.TestCase):
    device = "cuda"

    def both(self, fit, configurations, dtype):
        folds = [make_fold(device, dtype) for device in (self.device, "cpu")]
        return [fit(*fold, configurations).scores(fold[0].features) for fold in folds]

    def test_the_loss_and_its_gradient_agree(self):
        rng = np.random.default_rng(0)
        labels = rng.random(5000) < 0.1
        scores = rng.normal(2 * labels, 1, (3, 5000))
        scores[1] = scores[1].round()
        for target in ({"fpr": [0.1, 0.01, 1e-4]}, {"tpr": [0.5, 0.9, 0.999]}):
            found = []
            for device, dtype in ((self.device, torch.float32), ("cpu", torch.float64)):
                leaf = torch.tensor(scores, device=device, dtype=dtype, requires_grad=True)
                losses = ROLLLoss(**target)(leaf, torch.tensor(labels, device=device))
                losses.sum().backward()
                found.append(torch.column_stack([losses, leaf.grad]).numpy(force=True))
            np.testing.assert_allclose(*found, rtol=1e-3, atol=1e-5)

    def test_cslr_agrees(self):
        np.testing.assert_allclose(*self.both(cslr, CSLR, np.float32), rtol=1e-5, atol=1e-5)

    def test_roll_agrees_in_float64(self):
        for fit in (roll.linear, roll.network):
            np.testing.assert_allclose(*self.both(fit, ROLL, np.float64), rtol=1e-3, atol=1e-3)

    def test_roll_ranks_as_well_in_float32(self):
        positive = make_fold("cpu", np.float32)[0].positive
        for fit in (roll.linear, roll.network):
            packs = self.both(fit, ROLL, np.float32)
            areas = [[auc(s[~positive], s[positive]) for s in pack] for pack in packs]
            np.testing.assert_allclose(*areas, atol=0.01)

    def test_the_deep_scorer_ranks_as_well_and_validates_as_it_will_predict(self):
        """With only numbers or only flags, the kernels and the optimiser meet empty tensors."""
        some = [c | {"lr": 1e-4, "width": 32, "steps": 20} for c in ROLL]
        for flags in (0, 2, 4):
            with self.subTest(flags=flags):
                areas = []
                for device in (self.device, "cpu"):
                    rows, context = make_fold(device, np.float32, flags)
                    pack = roll_deep(rows, context, some)
                    scores = pack.scores(rows.features)
                    np.testing.assert_allclose(pack.quick_scores(rows.features), scores, atol=1e-3)
                    areas.append([auc(s[~rows.positive], s[rows.positive]) for s in scores])
                np.testing.assert_allclose(*areas, atol=0.02)

    def test_no_step_waits_for_the_device(self):
        rows, context = make_fold(self.device, np.float32)
        network = network_start(rows, context)
        self.train_with_no_wait(network.start.weights, network_scores, network.rows, context)

    def test_no_deep_step_waits_for_the_device(self):
        rows, context = make_fold(self.device, np.float32, flags=2)
        deep = DeepOnDevice(ramps := Ramps.fit(rows.features), self.device)
        start, features = blank_deep(ramps, 32, 0), device_features(rows, context)
        with forbidding_waits(balanced_cross_entropy) as loss:
            (found,) = _averages(deep, start, loss, features, [training_batches(rows, context)])
        self.assert_trained(found)
        self.train_with_no_wait(start, deep.dealt_scores, rows, context)

    def train_with_no_wait(self, start, scorer, *fold):
        features, batches, ones = device_features(*fold), training_batches(*fold), np.ones(1)
        size = batches.rows.shape[1]
        by_roll = roll_loss("fpr", size, tail=ones / 20, scale=ones, metric="tpr_at_fpr")
        with forbidding_waits(by_roll) as loss:
            recipe = Recipe(OnScores(loss), Adam(ones / 100))
            weights = train_weights(start, scorer, recipe, features, batches)
        self.assert_trained(weights)

    def assert_trained(self, weights):
        for weight in weights.values():
            self.assertTrue(weight.device.type == self.device and weight.isfinite().all())
