"""Executors: each runs a scheduler's tasks until its job is finished."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rolltune.roll.errors import InputError, suggest
from rolltune.tuners.executors.ray.cluster import DRIVER_ENVIRONMENT, RayCluster, environment

if TYPE_CHECKING:
    from rolltune.tuners.scheduling.scheduler import Scheduler

Executor = Callable[["Scheduler"], None]

EXECUTORS = ("ray", "local")


def check_executor(name: str) -> None:
    if name not in EXECUTORS:
        raise InputError(f"executor: Unknown executor {name!r}. {suggest(name, EXECUTORS)}")


@contextmanager
def open_executor(name: str) -> Iterator[Executor]:
    """The named executor. For Ray, a cluster is started unless this process already has one."""
    check_executor(name)
    if name == "local":
        from rolltune.tuners.executors.local import run_locally

        yield run_locally
    elif "ray" in sys.modules and sys.modules["ray"].is_initialized():
        from rolltune.tuners.executors.ray.driver import run_on_ray

        yield run_on_ray
    else:
        with RayCluster() as cluster, environment(DRIVER_ENVIRONMENT | cluster.credentials):
            # Ray reads the environment as it is imported, which overlaps with the head's start.
            from rolltune.tuners.executors.ray.driver import connected, run_on_ray

            def connect_and_run(scheduler: "Scheduler") -> None:
                with connected(cluster.wait_for_doorway()):
                    run_on_ray(scheduler)

            yield connect_and_run
