"""Keeping Tune's workers alive between rounds.

Tune ends a worker unless a trial is already waiting for it. A replacement needs seconds to import
torch, and is itself dropped as soon as another worker takes over its trial, so a sweep with short
packs would shrink to one worker for good. A standby trial holds an idle worker in the meantime.
"""

import time
from typing import Any

from ray.tune.experiment import Trial
from ray.tune.schedulers import FIFOScheduler

STANDBY = {"task": None}

_PAUSE_S = 0.05


def stand_by() -> dict[str, Any]:
    """One step of a standby trial."""
    time.sleep(_PAUSE_S)
    return {"done": False}


class StandbyScheduler(FIFOScheduler):
    """Ends a standby trial once a task waits for a worker, or no task is left to wait for."""

    def on_trial_result(self, tune_controller: Any, trial: Trial, result: dict[str, Any]) -> str:
        states = {t.status for t in tune_controller.get_live_trials() if t.config != STANDBY}
        return self.CONTINUE if states == {Trial.RUNNING} else self.STOP
