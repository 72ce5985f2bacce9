"""The table of methods. Nothing heavy is imported here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal

from rolltune.roll.roc.target import Target
from rolltune.tuners.methods import costs, parameters
from rolltune.tuners.methods.costs import Cost
from rolltune.tuners.methods.parameters import Parameters
from rolltune.tuners.space import Domain, Params

if TYPE_CHECKING:
    from rolltune.roll.scorers import ScorerPack
    from rolltune.roll.training.fold import Fold

BASELINE, BLEND = "cslr", "roll-blend"

_FITTING = "rolltune.roll.fitting"


@dataclass(frozen=True)
class Method:
    """`fit` names a function from a fold and a list of configurations to a fitted pack.

    `twin` is the method with the same scorer and cross-entropy for its loss.
    """

    fit: str
    tuned: Parameters
    cost: Cost
    scorer: Literal["linear", "network", "network pair", "trees", "blend"] = "linear"
    twin: str | None = None

    @property
    def takes_sparse_rows(self) -> bool:
        return self.fit.startswith((f"{_FITTING}.cslr:", f"{_FITTING}.trees:"))

    @property
    def uses_gpu(self) -> bool:
        return self.scorer != "trees" and self.fit.startswith(_FITTING)

    def train(self, fold: "Fold", configurations: list[Params]) -> "ScorerPack":
        fit = resolve_name(self.fit)
        if self.takes_sparse_rows or not fold.is_sparse:
            return fit(fold, configurations)
        narrowing, narrow_fold = fold.starts.narrow
        return narrowing.before(fit(narrow_fold, configurations))

    def parameters(self, target: Target, metric: str) -> Parameters:
        return parameters.for_objective(self.tuned, target, metric)

    def domains(
        self, target: Target, metric: str, overrides: Mapping[str, Domain]
    ) -> dict[str, Domain]:
        defaults = {name: p.default for name, p in self.parameters(target, metric).items()}
        return defaults | dict(overrides)


def _by_gradient(
    name: str, module: str, tuned: Parameters, *, loss_cost: float = 1, twin: str | None = None
) -> dict[str, Method]:
    """The method with the network, and with a linear scorer."""
    fit, loss = f"{_FITTING}.{module}:{name.replace('-', '_')}", costs.PLAIN_LOSS.times(loss_cost)
    network = Method(f"{fit}.network", tuned, costs.NETWORK + loss, "network", twin)
    linear = Method(
        f"{fit}.linear", tuned, costs.LINEAR + loss, "linear", twin and f"{twin}-linear"
    )
    return {name: network, f"{name}-linear": linear}


_PAIR = Method("", {}, (costs.NETWORK + costs.PLAIN_LOSS.times(6)).times(2), "network pair")

METHODS = {
    **_by_gradient("roll", "roll", parameters.ROLL, loss_cost=0, twin="bce"),
    **_by_gradient("roll-gaussian", "roll", parameters.ROLL_GAUSSIAN, twin="bce"),
    "roll-trees": Method(
        f"{_FITTING}.trees:roll_trees", parameters.ROLL_TREES, costs.TREES, "trees", twin="trees"
    ),
    BLEND: Method(f"{_FITTING}.roll:roll.linear", parameters.ROLL, costs.LINEAR, "blend"),
    BASELINE: Method(f"{_FITTING}.cslr:cslr", parameters.CSLR, costs.NEWTON),
    "cslr-ratio": Method(f"{_FITTING}.cslr:cslr_ratio", parameters.CSLR_RATIO, costs.NEWTON),
    "lr-undersample": Method(f"{_FITTING}.cslr:lr_undersample", parameters.RESAMPLED, costs.NEWTON),
    "lr-oversample": Method(
        f"{_FITTING}.cslr:lr_oversample", parameters.RESAMPLED, costs.NEWTON.times(2)
    ),
    "auc-dfo": Method("rolltune.tuners.methods.auc_dfo:auc_dfo", parameters.AUC_DFO, costs.AUC_DFO),
    **_by_gradient("pairwise", "ranking", parameters.PAIRWISE, loss_cost=4),
    **_by_gradient("aucm", "ranking", parameters.AUCM),
    **_by_gradient("bce", "pointwise", parameters.WEIGHTED),
    **_by_gradient("bce-hard", "pointwise", parameters.BCE_HARD, loss_cost=4),
    **_by_gradient("focal", "pointwise", parameters.FOCAL),
    **_by_gradient("mae", "pointwise", parameters.WEIGHTED),
    **_by_gradient("gce", "pointwise", parameters.GCE),
    **_by_gradient("asl", "pointwise", parameters.ASL),
    **_by_gradient("agce", "pointwise", parameters.AGCE),
    **_by_gradient("forward", "noisy_labels", parameters.CORRECTED),
    **_by_gradient("backward", "noisy_labels", parameters.CORRECTED),
    **_by_gradient("reweight", "noisy_labels", parameters.LR, loss_cost=2),
    "coteaching": replace(
        _PAIR, fit=f"{_FITTING}.noisy_labels:coteaching", tuned=parameters.COTEACHING
    ),
    "dividemix": replace(
        _PAIR, fit=f"{_FITTING}.noisy_labels:dividemix", tuned=parameters.DIVIDEMIX
    ),
    "trees": Method(f"{_FITTING}.trees:trees", parameters.TREES, costs.TREES, "trees"),
}

METHOD_SETS = {
    "best": ["roll", "roll-linear", "roll-trees", BLEND, BASELINE, "trees"],
    "all": [*METHODS],
}
