"""The fixed configurations that `ensemble` trains for itself, in the order in which they start."""

from collections.abc import Collection

from rolltune.tuners.methods import ENSEMBLE, METHODS, Method, costs
from rolltune.tuners.space import Params

_FITTING = "rolltune.roll.fitting.portfolio"
_LIGHTGBM = Method(
    f"{_FITTING}:lightgbm",
    {},
    costs.TREES,
    "trees",
    "categories",
    generated=True,
    bagged=True,
    takes_weights=True,
)
_SPLINES = Method(f"{_FITTING}:splines", {}, costs.NEWTON, generated=True, takes_weights=True)
_BOOSTING: Params = {
    "rounds": 600,
    "patience": 25,
    "learning_rate": 0.06,
    "lambda_l2": 5,
    "min_data_in_leaf": 10,
    "feature_fraction_bynode": 0.3,
    "bagging_fraction": 0.8,
}
_RANDOMISED: Params = {
    "extra_trees": True,
    "num_leaves": 64,
    "min_data_in_leaf": 3,
    "lambda_l2": 1,
    "feature_fraction_bynode": 0.7,
    "learning_rate": 0.05,
}

PORTFOLIO: dict[str, tuple[Method, Params]] = {
    "boosted-trees": (_LIGHTGBM, _BOOSTING | {"num_leaves": 12}),
    "splines": (_SPLINES, {"prior": 3}),
    "randomised-trees": (_LIGHTGBM, _BOOSTING | _RANDOMISED),
    "shallow-trees": (_LIGHTGBM, _BOOSTING | {"num_leaves": 5, "learning_rate": 0.08}),
    # With no teacher, it makes other errors than the trees do.
    "network": (METHODS["bce"], {"weight": 0.3, "lr": 0.005, "pull": 5, "teacher": "none"}),
    "deep-network": (
        METHODS["bce-deep"],
        {"weight": 0.3, "lr": 2e-4, "pull": 15, "width": 256, "steps": 60},
    ),
}


def portfolio_for(*, has_gpu: bool) -> list[str]:
    """On a CPU, the deep member would take longer than all the others. On a GPU it starts first."""
    deep = [name for name, (method, _) in PORTFOLIO.items() if method.scorer == "deep"]
    return deep * has_gpu + [name for name in PORTFOLIO if name not in deep]


def with_portfolio(methods: Collection[str]) -> list[str]:
    """All that a job with these methods may train, on any device."""
    return [*methods, *(PORTFOLIO if ENSEMBLE in methods else ())]


def method_named(name: str) -> Method:
    """A method that a spec can name, or one of the portfolio."""
    return PORTFOLIO[name][0] if name in PORTFOLIO else METHODS[name]
