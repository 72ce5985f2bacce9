"""The table of methods. Nothing heavy is imported here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from rolltune.roll.roc.target import Target
from rolltune.tuners.methods import costs, parameters
from rolltune.tuners.methods.costs import Cost
from rolltune.tuners.methods.parameters import Parameters
from rolltune.tuners.space import Domain

BASELINE, BLEND, ENSEMBLE, OWN_LOSS = "cslr", "roll-blend", "ensemble", "own-loss"
_FITTING = "rolltune.roll.fitting"


@dataclass(frozen=True)
class Method:
    """A way to train a model, and what it needs.

    Attributes:
        fit: The training function, as `MODULE:NAME`. It takes `TrainingRows`, a
            `Context` and a list of configurations, and returns a `ScorerPack` of their models.
        tuned: Its parameters, with their default ranges.
        cost: An estimate of one configuration's time and memory, which sizes its packs.
        scorer: The family of its models. A blend takes a few members from each family.
        inputs: The features that it gets. "dense" is a standardised, one-hot matrix, and a wide
            sparse table is first reduced to a few columns. "sparse" is the same, but such a table
            stays a CSR matrix. "categories" is as "sparse", with one column of integer codes for
            each small categorical column. "members" are other methods' out-of-fold scores.
        generated: Whether its features include crosses and formulas.
        bagged: Whether its model is the mean of the refit and the folds' models.
        devices: Where it can train. It gets "cuda" if the job asks for GPUs, or by need.
        is_newton: Whether it uses CSLR's solver, which keeps sparse or wide rows on the CPU.
        takes_weights: Whether it heeds row weights. If not, it refuses rows that have them.
        twin: The method with the same scorer and cross-entropy for its loss.
    """

    fit: str
    tuned: Parameters
    cost: Cost
    scorer: str = "linear"
    inputs: Literal["dense", "sparse", "categories", "members"] = "dense"
    generated: bool = False
    bagged: bool = False
    devices: tuple[str, ...] = ("cpu",)
    takes_weights: bool = False
    twin: str | None = None
    is_newton: bool = False

    def parameters(self, target: Target, metric: str) -> Parameters:
        return parameters.for_objective(self.tuned, target, metric)

    def domains(
        self, target: Target, metric: str, overrides: Mapping[str, Domain]
    ) -> dict[str, Domain]:
        defaults = {name: p.default for name, p in self.parameters(target, metric).items()}
        return defaults | dict(overrides)


_torch = partial(Method, devices=("cpu", "cuda"), takes_weights=True)
_newton = partial(_torch, cost=costs.NEWTON, inputs="sparse", is_newton=True)
_trees = partial(
    Method,
    cost=costs.TREES,
    scorer="trees",
    inputs="categories",
    generated=True,
    bagged=True,
    takes_weights=True,
)


def _network(
    fit: str, tuned: Parameters, cost: Cost, scorer: str = "network", twin: str | None = None
) -> Method:
    sized = tuned | parameters.WIDTH_AND_STEPS
    return _torch(fit, sized, cost, scorer, generated=True, bagged=True, twin=twin)


_pair = partial(_network, cost=costs.NETWORK_PAIR, scorer="network pair")


def _deep(loss: str, tuned: Parameters, twin: str | None = None) -> Method:
    fit, sized = f"{_FITTING}.deep:{loss}_deep", tuned | parameters.DEEP
    return _torch(fit, sized, costs.DEEP, "deep", generated=True, bagged=True, twin=twin)


def _by_gradient(
    name: str, module: str, tuned: Parameters, *, loss_cost: float = 1, twin: str | None = None
) -> dict[str, Method]:
    """Two methods for one loss: `name` with the network, and `name-linear`."""
    fit, loss = f"{_FITTING}.{module}:{name.replace('-', '_')}", costs.PLAIN_LOSS.times(loss_cost)
    network = _network(f"{fit}.network", tuned, costs.NETWORK + loss, twin=twin)
    linear = _torch(
        f"{fit}.linear",
        tuned | parameters.STEPS,
        costs.LINEAR + loss,
        twin=twin and f"{twin}-linear",
    )
    return {name: network, f"{name}-linear": linear}


def _unweighted(methods: dict[str, Method]) -> dict[str, Method]:
    return {name: replace(method, takes_weights=False) for name, method in methods.items()}


METHODS = {
    **_by_gradient("roll", "roll", parameters.ROLL | parameters.TEACHER, loss_cost=0, twin="bce"),
    **_by_gradient(
        "roll-gaussian", "roll", parameters.ROLL_GAUSSIAN | parameters.TEACHER, twin="bce"
    ),
    "roll-deep": _deep("roll", parameters.ROLL, twin="bce-deep"),
    "roll-trees": _trees(f"{_FITTING}.trees:roll_trees", parameters.ROLL_TREES, twin="trees"),
    BLEND: _torch(
        f"{_FITTING}.roll:roll_blend",
        parameters.ROLL | parameters.STEPS,
        costs.LINEAR,
        "blend",
        "members",
    ),
    BASELINE: _newton(f"{_FITTING}.cslr:cslr", parameters.CSLR),
    "cslr-ratio": _newton(f"{_FITTING}.cslr:cslr_ratio", parameters.CSLR_RATIO),
    "lr-undersample": _newton(f"{_FITTING}.cslr:lr_undersample", parameters.RESAMPLED),
    "lr-oversample": _newton(
        f"{_FITTING}.cslr:lr_oversample", parameters.RESAMPLED, cost=costs.NEWTON.times(2)
    ),
    "auc-dfo": Method(f"{__name__}.auc_dfo:auc_dfo", parameters.AUC_DFO, costs.AUC_DFO),
    **_by_gradient("pairwise", "ranking", parameters.PAIRWISE, loss_cost=4),
    **_by_gradient("aucm", "ranking", parameters.AUCM),
    **_by_gradient("bce", "pointwise", parameters.WEIGHTED | parameters.TEACHER),
    "bce-deep": _deep("bce", parameters.WEIGHTED),
    **_by_gradient("bce-hard", "pointwise", parameters.BCE_HARD, loss_cost=4),
    **_by_gradient("focal", "pointwise", parameters.FOCAL),
    **_by_gradient("mae", "pointwise", parameters.WEIGHTED),
    **_by_gradient("gce", "pointwise", parameters.GCE),
    **_by_gradient("asl", "pointwise", parameters.ASL),
    **_by_gradient("agce", "pointwise", parameters.AGCE),
    # These estimate their flip rates and trusted rows from the rows as they come.
    **_unweighted(_by_gradient("forward", "noisy_labels", parameters.CORRECTED)),
    **_unweighted(_by_gradient("backward", "noisy_labels", parameters.CORRECTED)),
    **_unweighted(_by_gradient("reweight", "noisy_labels", parameters.LR, loss_cost=2)),
    "coteaching": _pair(f"{_FITTING}.noisy_labels:coteaching", parameters.COTEACHING),
    "dividemix": _pair(f"{_FITTING}.noisy_labels:dividemix", parameters.DIVIDEMIX),
    "trees": _trees(f"{_FITTING}.trees:trees", parameters.TREES),
    ENSEMBLE: Method(
        f"{_FITTING}.ensemble:ensemble",
        parameters.ENSEMBLE,
        costs.LINEAR,
        "blend",
        "members",
        takes_weights=True,
    ),
    OWN_LOSS: _network(
        f"{_FITTING}.own_loss:own_loss.network",
        parameters.LR | parameters.TEACHER,
        costs.NETWORK + costs.OWN_LOSS,
        twin="bce",
    ),
}
# The methods that need no code of the user's, and so can be asked for through any door.
BUILT_IN = [name for name in METHODS if name != OWN_LOSS]
# The methods that combine others, the preferred one first.
COMBINERS = ENSEMBLE, BLEND

METHOD_SETS = {
    "best": ["roll", "roll-linear", "roll-trees", BLEND, BASELINE, "trees", ENSEMBLE],
    "all": BUILT_IN,
}
