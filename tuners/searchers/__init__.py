"""The searchers. Each is imported only when it is used."""

from collections.abc import Sequence
from pkgutil import resolve_name

from rolltune.tuners.searchers.base import Budget
from rolltune.tuners.searchers.distinct import DistinctSearcher
from rolltune.tuners.space import Params, Space

SEARCHERS = {
    "dfo-tr": "dfo_tr.searcher:TrustRegionSearcher",
    "optuna": "optuna:TPESearcher",
    "optuna-gp": "optuna:GPSearcher",
    "optuna-cmaes": "optuna:CMASearcher",
    "nevergrad": "nevergrad:NevergradSearcher",
    "random": "random:RandomSearcher",
}
# Nevergrad has hundreds. These work in batches and start no threads, and the tests run each.
NEVERGRAD_OPTIMISERS = (
    "NGOpt",
    "CMA",
    "DiagonalCMA",
    "TwoPointsDE",
    "OnePlusOne",
    "TBPSA",
    "MetaModel",
)
SEARCHER_NAMES = (*SEARCHERS, *(f"nevergrad:{name}" for name in NEVERGRAD_OPTIMISERS))


def make_searcher(
    name: str, space: Space, budget: Budget, seed: int, start: Sequence[Params] = ()
) -> DistinctSearcher:
    """Build the searcher `name`, wrapped so that it never repeats a configuration.

    The configurations in `start` are proposed first.
    """
    # A space of one configuration has no axes, and only the random searcher accepts that.
    family, *variant = (name if space.free else "random").split(":")
    searcher = resolve_name(f"{__name__}.{SEARCHERS[family]}")(space, budget, seed, *variant)
    return DistinctSearcher(searcher, space, seed, start)
