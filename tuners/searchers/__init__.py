"""The searchers. Each is imported only when it is used."""

from pkgutil import resolve_name

from rolltune.tuners.searchers.base import Budget, Searcher
from rolltune.tuners.searchers.distinct import DistinctSearcher
from rolltune.tuners.space import Space

SEARCHERS = {
    "dfo-tr": "dfo_tr.searcher:TrustRegionSearcher",
    "optuna": "optuna:OptunaSearcher",
    "nevergrad": "nevergrad:NevergradSearcher",
    "random": "random:RandomSearcher",
}


def make_searcher(name: str, space: Space, budget: Budget, seed: int) -> Searcher:
    # A space of one configuration has no axis, which only the random searcher can work with.
    searcher_class = resolve_name(f"{__name__}.{SEARCHERS[name if space.free else 'random']}")
    return DistinctSearcher(searcher_class(space, budget, seed), space, seed)
