from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from support.gate import with_constants


def _brief(steps):
    constants = {
        "batches": {"_STEPS": steps},
        "deep_start": {"MOST_CHECKS": 1},
        "network_start": {"STEPS": steps},
        "taught_starts": {"STEPS": steps},
    }
    return {f"rolltune.roll.training.{module}": own for module, own in constants.items()}


# For the environment of a command or of Ray's workers. The first does what `training_briefly` does
# here, and every process that a test starts has it, unless the test gives it the second.
BRIEF_TRAINING = with_constants(_brief(20))
FULL_TRAINING = with_constants({module: {} for module in _brief(20)})


@contextmanager
def training_briefly(steps=20):
    """Few gradient steps in this process, for tests that are not about how well a model learns."""
    with ExitStack() as stack:
        for module, constants in _brief(steps).items():
            stack.enter_context(patch.multiple(module, **constants))
        yield
