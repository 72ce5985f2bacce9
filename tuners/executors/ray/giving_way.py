"""Getting CPU workers off the nodes whose GPUs are wanted.

Ray puts a worker on any node with a free CPU. So CPU workers can fill a GPU's node, and leave the
GPU unusable, while the room that the fair shares have set aside is on another node.
"""

import math

# Ray places a worker at once if it can. Past the longer time, either another program holds the
# GPUs, and giving way is in vain, or the CPU workers are in long tasks. So it is tried again later.
_LEAST_WAIT_S, _LONGEST_WAIT_S, _AGAIN_EVERY_S = 1, 60, 300
# A CPU driver gives up one worker, and starts none, for this long. The waiting one takes the room.
TURN_S = 1.5


class CrowdedOut:
    """Whether a driver's workers with GPUs have waited for room, with no progress, for a while."""

    def __init__(self) -> None:
        self._since, self._placed = math.inf, 0

    def after(self, now: float, held: int, placed: int) -> bool:
        if held <= placed:
            self._since = math.inf
        elif placed > self._placed or self._since == math.inf:
            self._since = now
        self._placed = placed
        waited = max(now - self._since, 0)
        return _LEAST_WAIT_S < waited % _AGAIN_EVERY_S < _LONGEST_WAIT_S
