"""The share of a GPU that a job gets by need, if it says nothing about GPUs.

That is settled once, before the job is stored, and its spec then holds the answer.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from pydantic import TypeAdapter, ValidationError

from rolltune.roll.errors import InputError
from rolltune.tuners import cards
from rolltune.tuners.executors.ray.shares import Claim, Node
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.preparation.shapes import gaining_from_a_gpu
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.space.strict_model import describe_faults
from rolltune.tuners.spec import Gpus, Resources

_SETTING, _USUAL_SHARE = "ROLLTUNE_DEFAULT_GPUS", 0.25


@dataclass(frozen=True)
class GpuOffer:
    """`setting` is ROLLTUNE_DEFAULT_GPUS, or None if that is not set."""

    setting: float | None = None

    @classmethod
    def from_environment(cls) -> Self:
        try:
            given = os.environ.get(_SETTING)
            return cls(TypeAdapter[float](Gpus).validate_python(given) if given else None)
        except ValidationError as error:
            faults = (fault | {"loc": [_SETTING]} for fault in error.errors())
            raise InputError(describe_faults(faults)) from None

    @property
    def share(self) -> float:
        return _USUAL_SHARE if self.setting is None else self.setting

    def on_this_machine(self) -> float:
        return self.share if self.share and cards.all_work() else 0

    def on_cluster(self, nodes: Sequence[Node], cpus: int, *, can_grow: bool) -> float:
        """Ray does not say what its autoscaler could add, so the setting vouches for GPU nodes."""
        has_one = Claim(cpus, self.share).capacity(nodes) or (can_grow and self.setting)
        return self.share if has_one else 0


@dataclass(frozen=True)
class OpenExecutor:
    """An executor, which can also say what becomes of an offer where it runs."""

    run: Callable[[Scheduler], None]
    offered_share: Callable[[GpuOffer], float]

    def __call__(self, scheduler: Scheduler) -> None:
        self.run(scheduler)

    def placed(self, job: PreparedJob) -> PreparedJob:
        """The job, with GPUs by need if it has a use for them. Only then are they looked for."""
        asked, offer = job.spec.resources, GpuOffer.from_environment()
        if not (offer.share and asked.leaves_gpus_open and gaining_from_a_gpu(job.problem)):
            return job
        share = self.offered_share(offer)
        return with_resources(job, Resources(cpus=asked.cpus, gpus_by_need=share))


def with_resources(job: PreparedJob, resources: Resources) -> PreparedJob:
    spec = job.spec.model_copy(update={"resources": resources})
    return replace(job, problem=replace(job.problem, spec=spec))
