"""Finding the compiled kernels, and calling them."""

import ctypes
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from importlib.util import find_spec
from itertools import pairwise

import numpy as np

MISSING = (
    "rolltune was installed without its compiled kernels, so it trains with plain torch, which is "
    "several times slower. Install a C++ compiler, and then install rolltune again."
)

_Kernel = Callable[..., bool]

_VECTOR_BYTES = (64, 32, 16)
# Arithmetic operations that take about as long as handing work to another thread.
_WORK_PER_THREAD = 10_000_000


def builds() -> dict[int, ctypes.CDLL]:
    """The installed builds that this CPU can run, keyed by vector width in bytes, widest first."""
    if (narrowest := _open(_VECTOR_BYTES[-1])) is None:
        return {}
    usable = (size for size in _VECTOR_BYTES if size <= narrowest.processor_vector_bytes())
    return {size: build for size in usable if (build := _open(size))}


@cache
def _best() -> ctypes.CDLL | None:
    return next(iter(builds().values()), None)


def available() -> bool:
    return _best() is not None


def call(
    name: str, sizes: tuple[int, ...], *arrays: np.ndarray, models: int, work: int, threads: int
) -> None:
    """Run the kernel `name` on C-ordered arrays, on up to `threads` threads.

    `work` is a rough count of one model's arithmetic operations. Each model is computed by one
    thread, so results do not depend on the number of threads.
    """
    kernel = _kernel(_best(), name, len(sizes), len(arrays))
    arguments = *sizes, *[array.ctypes.data for array in arrays]
    shares = min(threads, models, models * work // _WORK_PER_THREAD)
    if shares > 1:
        finished = _run_shared(kernel, arguments, models, shares)
    else:
        finished = kernel(0, models, *arguments)
    if not finished:
        raise MemoryError(f"The kernel {name} ran out of memory.")


def _run_shared(kernel: _Kernel, arguments: tuple[int, ...], models: int, shares: int) -> bool:
    own, *others = pairwise(models * share // shares for share in range(shares + 1))
    pending = [_pool(os.getpid()).submit(kernel, *bounds, *arguments) for bounds in others]
    try:
        return kernel(*own, *arguments) and all(future.result() for future in pending)
    finally:
        # The arrays must outlive every thread that writes to them.
        wait(pending)


@cache
def _kernel(build: ctypes.CDLL, name: str, sizes: int, arrays: int) -> _Kernel:
    parameters = [ctypes.c_int64] * (2 + sizes) + [ctypes.c_void_p] * arrays
    return ctypes.CFUNCTYPE(ctypes.c_bool, *parameters)((name, build))


@cache
def _pool(_process_id: int) -> ThreadPoolExecutor:
    """The thread pool of this process. A fork inherits no threads, so it needs a new pool."""
    return ThreadPoolExecutor(os.cpu_count(), "rolltune-kernel")


def _open(vector_bytes: int) -> ctypes.CDLL | None:
    spec = find_spec(f"{__package__}._kernels_{vector_bytes}")
    try:
        return ctypes.CDLL(spec.origin) if spec else None
    except OSError:
        return None
