"""A searcher that is saved as the list of its calls, so that later versions can load it too."""

from typing import Any

from pydantic import TypeAdapter

from rolltune.roll.errors import InputError
from rolltune.tuners.searchers import make_searcher
from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.searchers.dfo_tr.cube import check_axes
from rolltune.tuners.space import Domain, Params, Space

_FORMAT_VERSION = 1
_DOMAINS = TypeAdapter(dict[str, Domain])


class JournalledSearch:
    """DFO-TR, one point at a time. Unpickling replays the logged calls to restore the state."""

    def __init__(
        self, domains: dict[str, Domain], budget: Budget, seed: int, start: list[Params]
    ) -> None:
        check_axes(len(Space(domains)))
        self._begin(domains, budget, seed, start)

    def _begin(
        self, domains: dict[str, Domain], budget: Budget, seed: int, start: list[Params]
    ) -> None:
        self.space = Space(domains)
        self._set_up = {
            "domains": _DOMAINS.dump_python(domains),
            "budget": {"trials": budget.trials, "batch": budget.batch, "noisy": budget.noisy},
            "seed": seed,
            "start": start,
        }
        self._calls: list[tuple[str, Any, float | None]] = []
        self._searcher = make_searcher("dfo-tr", self.space, budget, seed, start)

    def ask(self) -> Params | None:
        """The next configuration, or None once a finite space is used up."""
        params = next((candidate.params for candidate in self._searcher.ask(1)), None)
        self._calls.append(("ask", params, None))
        return params

    def tell(self, params: Params, loss: float | None) -> None:
        self._searcher.tell([Observation(Candidate(params), loss)])
        self._calls.append(("tell", params, loss))

    def reserve(self, params: Params) -> None:
        self._searcher.reserve(params)
        self._calls.append(("reserve", params, None))

    def __getstate__(self) -> dict[str, Any]:
        return self._set_up | {"format_version": _FORMAT_VERSION, "calls": list(self._calls)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format_version"] > _FORMAT_VERSION:
            raise InputError("This search was saved by a newer rolltune. Upgrade rolltune.")
        if not self._replay(state, state["calls"]):
            # Another version or CPU proposed other points. Replay the results, without the asks.
            calls = [
                ("reserve" if c == "ask" else c, p, loss) for c, p, loss in state["calls"] if p
            ]
            self._replay(state, calls)

    def _replay(self, state: dict[str, Any], calls: list[tuple[str, Any, float | None]]) -> bool:
        domains, budget = _DOMAINS.validate_python(state["domains"]), Budget(**state["budget"])
        self._begin(domains, budget, state["seed"], state["start"])
        for call, params, loss in calls:
            if call == "tell":
                self.tell(params, loss)
            elif call == "reserve":
                self.reserve(params)
            elif self.ask() != params:
                return False
        return True
