"""Keeping a small job at a chosen point, which costs less than a job that is long enough."""

import hashlib
import json
import math
from pathlib import Path

_HOOK = {"PYTHONPATH": str(Path(__file__).with_name("altered"))}


def with_constants(by_module):
    """An environment whose processes have other values for some of their modules' constants.

    Each set of modules has its own variable, so several such environments can be combined.
    """
    name = hashlib.sha256(" ".join(by_module).encode()).hexdigest()[:8]
    return _HOOK | {f"TEST_CONSTANTS_{name}": json.dumps(by_module)}


# For a server's environment: it starts no worker before a job needs one.
NO_WARM_WORKERS = with_constants({"rolltune.service.queue.pools": {"_MOST_WARM_WORKERS": 0}})


class Gate:
    """Workers that have its `environment` begin only the tasks that it lets through."""

    def __init__(self, path):
        self._path, self.environment = path, _HOOK | {"TEST_GATE": str(path)}
        self.let_through()

    def let_through(self, below=math.inf, pause_s=0):
        """Packs whose first trial's number is `below` this, each after a pause. Refits are last."""
        partial = self._path.with_suffix(".partial")
        partial.write_text(json.dumps({"below": below, "pause_s": pause_s}))
        partial.rename(self._path)
