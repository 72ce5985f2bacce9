"""A process's share of a GPU: keeping to it, freeing it, and knowing when it is past use."""

import gc
import logging
import os
from dataclasses import is_dataclass
from functools import cached_property
from weakref import WeakSet

from scipy.sparse import issparse

from rolltune.roll.scorers.narrowing import NARROW_WIDTH
from rolltune.roll.training.inputs import TrainingRows

# CUDA's context and cuBLAS's handle take about this much in each process, outside torch's limit.
_CONTEXT_BYTES = 512 << 20

logger = logging.getLogger(__name__)


class Gpu:
    """The card that torch calls "cuda". torch is not imported until a task could use it.

    With a `share`, this process is held to that part of the card's memory. The user's own process
    has none, since the limit would outlast the job.
    """

    def __init__(self, share: float | None = None) -> None:
        self.is_broken = False
        self._share, self._number = share, 0
        # Of all jobs. Their caches hold copies of the features on the card.
        self._rows = WeakSet[TrainingRows]()

    @cached_property
    def is_present(self) -> bool:
        import torch

        return torch.cuda.is_available()

    @property
    def name(self) -> str:
        """As in `cuda:3`. Ray shows a worker only its own card, which torch then numbers 0."""
        visible = os.environ.get("CUDA_VISIBLE_DEVICES")
        return f"cuda:{visible.split(',')[self._number] if visible else self._number}"

    def room_beside(self, rows: TrainingRows) -> float:
        """The bytes that are left for models that train on these rows. Call it before they do."""
        self._rows.add(rows)
        width = NARROW_WIDTH if issparse(rows.features) else rows.features.shape[1]
        # They are float32, and the warm starts keep a second copy.
        return self._allowance - 2 * 4 * len(rows) * width

    def free(self) -> None:
        """Give back all of the card that is held between fits. Call it outside any `except` block.

        In one, the error's traceback still holds the failed call's tensors.
        """
        for rows in self._rows:
            _drop_from_card(rows)
        self.release_unused()

    def release_unused(self) -> None:
        """torch keeps the memory of dead tensors for itself, where no other process can use it."""
        if "_allowance" in vars(self) and not self.is_broken:
            import torch

            gc.collect()
            try:
                torch.cuda.empty_cache()
            except RuntimeError:
                self.check()

    def check(self) -> None:
        """After an error, find out whether it was one that makes every later call fail too.

        Neither its class nor its text says so: a kernel's illegal access may surface as an
        `AcceleratorError`, or as a plain `RuntimeError` from whichever library runs next.
        """
        import torch

        try:
            torch.cuda.synchronize()
        except RuntimeError:
            logger.debug("CUDA can no longer be used in this process.", exc_info=True)
            self.is_broken = True

    @cached_property
    def _allowance(self) -> float:
        """The bytes that torch may take. The first use sets its limit."""
        import torch

        self._number, total = torch.cuda.current_device(), torch.cuda.mem_get_info()[1]
        part = total * (self._share or 1)
        allowance = max(part - _CONTEXT_BYTES, part / 2)
        if self._share:
            torch.cuda.set_per_process_memory_fraction(allowance / total)
        return allowance


def _drop_from_card(value: object) -> bool:
    """Drop what is on the card from the caches of all the rows in `value`. True if some is left.

    Warm starts stay, since they are on the host and may take minutes. Some have rows of their own.
    """
    import torch

    if isinstance(value, torch.Tensor):
        return not value.is_cpu
    if isinstance(value, TrainingRows):
        for key in [key for key, cached in value.cache.items() if _drop_from_card(cached)]:
            del value.cache[key]
        return _drop_from_card(value.watched)
    if is_dataclass(value):
        value = vars(value)
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else ()
    return sum(map(_drop_from_card, parts)) > 0
