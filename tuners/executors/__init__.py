"""Executors: each runs a scheduler's tasks until its job is finished."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from rolltune.roll.errors import InputError, suggest
from rolltune.tuners.executors.gpu_offer import GpuOffer, OpenExecutor
from rolltune.tuners.executors.ray.address import is_driver, ray_address
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Resources

Executor = Callable[[Scheduler], None]

EXECUTORS = ("ray", "local")


def check_executor(name: str) -> None:
    if name not in EXECUTORS:
        raise InputError(f"executor: Unknown executor {name!r}. {suggest(name, EXECUTORS)}")
    if name == "ray" and not is_driver():
        ray_address()


def open_executor(name: str, size: Resources) -> AbstractContextManager[OpenExecutor]:
    """The named executor. For Ray, a cluster is started unless this process already has one.

    Several threads may call the Ray executor at once, with jobs whose `resources` are `size`.
    """
    check_executor(name)
    if name == "local":
        from rolltune.tuners.executors.local import run_locally

        return nullcontext(OpenExecutor(run_locally, GpuOffer.on_this_machine))
    if is_driver():
        from rolltune.tuners.executors.ray.driver import pool_in_a_thread

        return pool_in_a_thread(size)
    from rolltune.tuners.executors.ray.pool import private_pool

    return private_pool(size)
