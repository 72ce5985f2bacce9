"""Which of a node's GPUs can run a kernel.

Ray counts the cards that the driver lists, even if the driver or the card is too old for torch.
"""

import ctypes
import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import takewhile

# The last line that it prints names the fault.
_TRY_KERNELS = """
import torch
try:
    ones = torch.ones(64, 64, device="cuda")
    # The product is cuBLAS's kernel, and the sum is torch's own.
    if (total := (ones @ ones).sum().item()) != 64**3:
        raise ArithmeticError(f"It computed {total} in place of {64**3}.")
except Exception as error:
    fault = " ".join(str(error).split())
    raise SystemExit(f"With torch {torch.__version__} (CUDA {torch.version.cuda}): {fault}")
"""
_TIMEOUT_S = 120
# Each check holds its own copy of torch in memory.
_CHECKS_AT_ONCE = 4

logger = logging.getLogger(__name__)


@cache
def all_work() -> bool:
    """Whether this machine has GPUs, and each can run a kernel. With none, this takes no time."""
    cards = cards_of_this_node(None)
    for card, fault in (faults := faults_of(cards)).items():
        logger.warning("No GPU is used by need, since GPU %s cannot run a kernel. %s", card, fault)
    return bool(cards) and not faults


def cards_of_this_node(count: int | None) -> list[str]:
    """The cards that `ray start --num-gpus=count` would offer, named for CUDA_VISIBLE_DEVICES."""
    count = _listed_cards() if count is None else count
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return [str(number) for number in range(count)]
    # CUDA sees no card from a negative entry on, and -1 is the usual way to hide them all.
    named = takewhile(lambda card: not card.lstrip().startswith("-"), visible.split(","))
    return [card for card in named if card][:count]


def faults_of(cards: list[str]) -> dict[str, str]:
    """Why each card that cannot run a kernel fails."""
    with ThreadPoolExecutor(_CHECKS_AT_ONCE) as threads:
        faults = zip(cards, threads.map(_fault, cards), strict=True)
    return {card: fault for card, fault in faults if fault}


def _listed_cards() -> int:
    """The driver's count, which Ray asks for too. Importing Ray would take a second."""
    try:
        driver = ctypes.CDLL("libnvidia-ml.so.1")
    except OSError:
        return 0
    count = ctypes.c_uint(0)
    if driver.nvmlInit_v2() == 0:
        driver.nvmlDeviceGetCount_v2(ctypes.pointer(count))
        driver.nvmlShutdown()
    return count.value


def _fault(card: str) -> str | None:
    # A process for each card, since a bad driver can crash or hang it, and CUDA's errors stick.
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _TRY_KERNELS],
            env=os.environ | {"CUDA_VISIBLE_DEVICES": card},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        return f"It gave no answer in {_TIMEOUT_S} s."
    if done.returncode == 0:
        return None
    last_line = done.stderr.strip().rpartition("\n")[2]
    if done.returncode < 0:
        return f"The check died of signal {-done.returncode}. {last_line}".strip()
    return last_line or f"The check ended with status {done.returncode}."
