"""Python runs this at its start, in every process that a test starts."""

import gc
import json
import os
import sys
import time
from importlib.machinery import PathFinder
from pathlib import Path

# As in the product's own processes. It saves MLflow's server a quarter of its imports' time.
gc.set_threshold(100_000)

_CONSTANTS = {
    module: constants
    for variable, text in os.environ.items()
    if variable.startswith("TEST_CONSTANTS_")
    for module, constants in json.loads(text).items()
}
_GATED = "rolltune.tuners.worker.evaluate" if "TEST_GATE" in os.environ else None


class _Alterer:
    @staticmethod
    def find_spec(name, path, _target=None):
        if name != _GATED and name not in _CONSTANTS:
            return None
        spec = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def execute_and_alter(module):
            execute(module)
            for constant, value in _CONSTANTS.get(name, {}).items():
                getattr(module, constant)
                setattr(module, constant, value)
            if name == _GATED:
                module.Evaluator.run = _gated(module.Evaluator.run)

        spec.loader.exec_module = execute_and_alter
        return spec


def _gated(run):
    def run_when_let_through(evaluator, task, *arguments):
        first = min(getattr(task, "configurations", [sys.maxsize]))
        while first >= (gate := json.loads(Path(os.environ["TEST_GATE"]).read_text()))["below"]:
            time.sleep(0.05)
        time.sleep(gate["pause_s"])
        return run(evaluator, task, *arguments)

    return run_when_let_through


sys.meta_path.insert(0, _Alterer)
