"""Cutting a pack into runs that fit the memory at hand, and trying again when they do not.

The scheduler knows no card, so that a job has the same packs on any cluster. A configuration trains
the same in any company, but for rounding.
"""

import logging
import math
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from rolltune.roll.errors import is_out_of_memory
from rolltune.tuners.worker.gpu import Gpu

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

logger = logging.getLogger(__name__)


class Runs:
    """One method's runs on one worker. `has_shrunk` says that one was smaller than planned."""

    def __init__(self, bytes_each: float) -> None:
        self._bytes_each, self._most = bytes_each, math.inf

    @property
    def has_shrunk(self) -> bool:
        return self._most < math.inf

    def results(
        self,
        work: Callable[[list[_Item]], _Result],
        items: list[_Item],
        room: float,
        gpu: Gpu | None,
    ) -> list[_Result]:
        """Do the work on even parts of the items, in order, each within `room` bytes.

        If one runs out of a GPU's memory even after freeing, it and all later ones are halved.
        """
        results = []
        while items:
            most = min(self._most, max(room // self._bytes_each, 1))
            run = items[: math.ceil(len(items) / math.ceil(len(items) / most))]
            try:
                results.append(freeing_if_need_be(partial(work, run), gpu))
            except Exception as error:
                if gpu is None or len(run) == 1 or not is_out_of_memory(error):
                    raise
            else:
                items = items[len(run) :]
                continue
            self._most = math.ceil(len(run) / 2)
            gpu.free()
        return results


def freeing_if_need_be(work: Callable[[], _Result], gpu: Gpu | None) -> _Result:
    """Do the work. If it runs out of the GPU's memory, free that and do it once more."""
    try:
        return work()
    except Exception as error:
        if gpu is None or not is_out_of_memory(error):
            raise
        logger.debug("Freeing the GPU's memory, to try again. %s", str(error))
    gpu.free()
    return work()
