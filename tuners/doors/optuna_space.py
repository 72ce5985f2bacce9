"""The search space that an Optuna study has now, as its completed trials show it."""

from collections import Counter
from dataclasses import dataclass

from optuna.distributions import BaseDistribution
from optuna.trial import FrozenTrial, TrialState

Distributions = dict[str, BaseDistribution]

# A change counts once this many completed trials in a row show it. A conditional parameter comes
# and goes, so each time that it has gone, it needs several times as many.
_STREAK, _BACKOFF = 3, 4


@dataclass
class _Streak:
    """The latest completed trials that all have a parameter, with one distribution."""

    distribution: BaseDistribution
    needed: int
    length: int = 0


class PresentSpace:
    """Follows a study whose objective may change its ranges, and add or remove parameters."""

    def __init__(self) -> None:
        self._streaks: dict[str, _Streak] = {}
        self._broken: Counter[tuple[str, str]] = Counter()
        self._lost_at: dict[str, int] = {}
        self._completed = 0
        self._seen = 0
        self._unfinished: list[int] = []

    def update(self, trials: list[FrozenTrial]) -> None:
        fresh = [trials[n] for n in (*self._unfinished, *range(self._seen, len(trials)))]
        self._seen = len(trials)
        self._unfinished = [trial.number for trial in fresh if not trial.state.is_finished()]
        for trial in fresh:
            if trial.state == TrialState.COMPLETE:
                self._add(trial.distributions)

    @property
    def distributions(self) -> Distributions:
        """Those that all the completed trials share, or enough of the latest ones."""
        return {
            name: streak.distribution
            for name, streak in sorted(self._streaks.items())
            if streak.length >= min(streak.needed, self._completed)
        }

    @property
    def removed(self) -> frozenset[str]:
        """The parameters that many trials in a row had, and that the objective then gave up."""
        return frozenset(n for n, at in self._lost_at.items() if self._completed - at >= _STREAK)

    def _add(self, distributions: Distributions) -> None:
        for name, streak in list(self._streaks.items()):
            if distributions.get(name) != streak.distribution:
                del self._streaks[name]
                self._broken[name, repr(streak.distribution)] += 1
                if streak.length >= streak.needed:
                    self._lost_at[name] = self._completed
        for name, distribution in distributions.items():
            self._lost_at.pop(name, None)
            if name not in self._streaks:
                needed = _STREAK * _BACKOFF ** self._broken[name, repr(distribution)]
                self._streaks[name] = _Streak(distribution, needed)
            self._streaks[name].length += 1
        self._completed += 1
