import math
import time
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import Mock

from rolltune.tuners.executors.ray import interruptions
from rolltune.tuners.executors.ray.interruptions import Cause, Interruptions


def test_cancelling_cuts_short_a_preempted_tasks_time_to_stop(monkeypatch):
    monkeypatch.setattr(interruptions, "_GRACE_S", {Cause.PREEMPTED: math.inf, Cause.ABANDONED: 0})
    job = SimpleNamespace(is_over=False)
    order = SimpleNamespace(source=job, started_at=time.monotonic(), seconds=math.inf)
    workers = Mock(ids=[], worker_of={"trial": "worker"}.get)
    with closing(Interruptions(Mock(preempt=lambda: order), {"trial": order})) as watch:
        watch.check(workers, may_preempt=True)
        workers.call_off.assert_called_once_with("trial")
        workers.kill.assert_not_called()

        job.is_over = True
        for _ in range(2):
            watch.check(workers, may_preempt=True)
        workers.kill.assert_called_once_with("worker")
