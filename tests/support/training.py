from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def training_briefly(steps=20):
    """Few gradient steps in this process, for tests that are not about how well a model learns."""
    with (
        patch("rolltune.roll.training.batches._STEPS", steps),
        patch("rolltune.roll.training.deep_start.MOST_CHECKS", 1),
        patch("rolltune.roll.training.network_start.STEPS", steps),
        patch("rolltune.roll.training.taught_starts.STEPS", steps),
    ):
        yield
