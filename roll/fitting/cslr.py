"""The method `cslr`."""

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.fold import Fold
from rolltune.roll.scorers import ScorerPack


def cslr(fold: Fold, configurations: Configurations) -> ScorerPack:
    return fold.cslr(**{name: column(configurations, name) for name in ("c_pos", "c_neg", "l2")})
