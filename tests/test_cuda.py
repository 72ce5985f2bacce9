"""The GPU against the CPU. `make cuda` runs this with nothing installed but torch and NumPy."""

import unittest

import numpy as np
import torch

from rolltune.roll import ROLLLoss
from rolltune.roll.fitting.cslr import cslr
from rolltune.roll.fitting.deep import roll_deep
from rolltune.roll.fitting.roll import roll
from rolltune.roll.losses.roll import roll_loss
from rolltune.roll.roc.metrics import auc
from rolltune.roll.roc.target import Target
from rolltune.roll.scorers import network_scores
from rolltune.roll.training.batches import training_batches
from rolltune.roll.training.inputs import Context, TrainingRows, device_features
from rolltune.roll.training.network_start import network_start
from rolltune.roll.training.trainer import Adam, OnScores, Recipe, train_weights

USUAL = {"kernel": "logistic", "bandwidth_rule": "silverman", "cross_entropy": 0, "pull": 15}
ROLL = [
    USUAL | {"bandwidth_scale": 1, "train_fpr": 0.05, "lr": 0.02},
    USUAL | {"bandwidth_scale": 0.4, "train_fpr": 0.2, "lr": 0.003, "bandwidth_rule": "fixed"},
]
CSLR = [{"c_pos": 9, "c_neg": 1, "l2": 1e-3}, {"c_pos": 0.1, "c_neg": 1, "l2": 1e-8}]


def make_fold(device, dtype):
    rng = np.random.default_rng(0)
    positive = rng.random(3000) < 0.1
    features = rng.normal(positive[:, None], 1 + positive[:, None], (3000, 4)).astype(dtype)
    return TrainingRows(features, positive), Context(Target("fpr", 0.05), device=device)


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
        some, areas = [c | {"lr": 1e-4, "width": 32, "steps": 20} for c in ROLL], []
        for rows, context in (make_fold(device, np.float32) for device in (self.device, "cpu")):
            pack = roll_deep(rows, context, some)
            scores = pack.scores(rows.features)
            np.testing.assert_allclose(pack.quick_scores(rows.features), scores, atol=1e-3)
            areas.append([auc(s[~rows.positive], s[rows.positive]) for s in scores])
        np.testing.assert_allclose(*areas, atol=0.02)

    def test_no_step_waits_for_the_device(self):
        fold = make_fold(self.device, np.float32)
        network, ones = network_start(*fold), np.ones(1)
        start, fold = network.start, (network.rows, fold[1])
        rows, adam = training_batches(*fold).rows.shape[1], Adam(ones / 100)
        loss = OnScores(roll_loss("fpr", rows, tail=ones / 20, scale=ones, metric="tpr_at_fpr"))

        def strict_loss(step):
            # The first step sends the settings. From then on, any wait is an error.
            torch.cuda.set_sync_debug_mode("error" if step.number else "default")
            return loss(step)

        try:
            recipe, task = (
                Recipe(strict_loss, adam),
                (device_features(*fold), training_batches(*fold)),
            )
            weights = train_weights(start.weights, network_scores, recipe, *task)
        finally:
            torch.cuda.set_sync_debug_mode("default")
        self.assertTrue(all(w.is_cuda and w.isfinite().all() for w in weights.values()))
