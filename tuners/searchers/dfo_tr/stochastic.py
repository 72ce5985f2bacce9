"""DFO-TR for a loss that is a mean over rows: scored on a sample that grows as the radius shrinks.

After Chen, Menickelly and Scheinberg (2018). Here the samples are nested, so that points are
compared on the same rows, and most of the sampling error cancels.
"""

from collections.abc import Callable, Iterator

import numpy as np

from rolltune.tuners.searchers.dfo_tr.region import FIRST_RADIUS
from rolltune.tuners.searchers.dfo_tr.search import TrustRegionSearch

_GROWTH = 2.0


def descend(
    search: TrustRegionSearch, loss: Callable[[np.ndarray, float], float], first_share: float
) -> Iterator[np.ndarray]:
    """Yield the best point after each call of `loss(point, share of the rows)`, for ever.

    With a `first_share` of 1 this is the deterministic form.
    """
    share = first_share
    while True:
        (proposal,) = search.ask(1)
        search.tell([(proposal, loss(proposal.point, share))])
        yield (best := search.best_point)
        wanted = first_share * (FIRST_RADIUS / search.finest_radius)
        has_failed = proposal.move.promised and not np.array_equal(best, proposal.point)
        if has_failed and share < 1 and wanted >= _GROWTH * share:
            # Sampling error may have failed the step, so rescore the centre on a larger sample.
            share = min(_GROWTH * share, 1)
            search.rescore_best(loss(best, share))
            yield best
