"""Hashes that tell whether two specs ask for the same job, even across versions of rolltune."""

import json
from hashlib import sha256
from typing import Any

from rolltune.tuners.methods import ENSEMBLE, METHODS
from rolltune.tuners.methods.parameters import ADDED_SINCE_0_1_0, less_usual_sizes
from rolltune.tuners.spec import BEST_TRIALS, Spec

# Version 0.1.0 hashed these keys with their defaults, in the order in which `Spec` lists them.
_KEYS_OF_0_1_0: dict[str, Any] = dict.fromkeys(
    """sheet header decimal date_order format_version name dataset test_dataset test_sheet label
    positive ignore kinds methods searcher trials space start start_from baseline_score prevalence
    by early_stopping seed time_limit_s register_as priority""".split(),  # noqa: SIM905
    True,
) | {
    "split": {"test_fraction", "calibration_fraction", "folds", "group", "time"},
    "objective": {"metric", "fpr", "tpr"},
    "threshold": {"confidence", "require_guarantee"},
    "label_noise": {"kind", "rate", "negative_rate"},
    "resources": {"cpus", "gpus"},
}
_FRACTION_OF_0_1_0 = 0.2
_ADDED_METHODS = ENSEMBLE, "roll-deep", "bce-deep"


def request_hash(spec: Spec) -> str:
    """A hash of the keys that differ from their defaults, so that a new key does not change it."""
    given = spec.model_dump(mode="json", exclude_defaults=True)
    if "space" in given:
        given["space"] = {
            method: less_usual_sizes(domains, METHODS[method].tuned)
            for method, domains in given["space"].items()
        }
    return sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()


def known_hashes(spec: Spec) -> list[str]:
    """Every hash that this version or an earlier one may have stored for the spec."""
    given = spec.model_dump(exclude_defaults=True)
    is_resized = any({"width", "steps"} & less_usual_sizes(d).keys() for d in spec.space.values())
    if is_resized or given != spec.model_dump(exclude_defaults=True, include=_KEYS_OF_0_1_0):
        return [request_hash(spec)]
    # A command's spec spells out every parameter, and 0.1.0 had fewer.
    space = {
        method: {name: domain for name, domain in domains.items() if name not in ADDED_SINCE_0_1_0}
        for method, domains in spec.space.items()
    }
    unset = [
        key for key in ("test_fraction", "calibration_fraction") if getattr(spec.split, key) is None
    ]
    split = spec.split.model_copy(update=dict.fromkeys(unset, _FRACTION_OF_0_1_0))
    then = [spec.model_copy(update={"space": space, "split": split})]
    if ENSEMBLE in spec.methods:
        # In 0.1.0, `best` and `all` had fewer methods, and `best` the usual number of trials.
        methods = [method for method in spec.methods if method not in _ADDED_METHODS]
        then.append(then[0].model_copy(update={"methods": methods}))
        if spec.trials == BEST_TRIALS:
            then.append(then[-1].model_copy(update={"trials": Spec.model_fields["trials"].default}))
    texts = (one.model_dump_json(include=_KEYS_OF_0_1_0) for one in then)
    return [request_hash(spec), *(sha256(text.encode()).hexdigest() for text in texts)]
