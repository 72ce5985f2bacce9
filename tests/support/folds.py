from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from rolltune.roll.roc.metrics import tpr_at_fpr
from rolltune.roll.roc.target import Target
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.tuners.methods import METHODS
from rolltune.tuners.space import Space

TARGET = Target("fpr", 0.05)


class Inputs(NamedTuple):
    """The first two arguments of a method."""

    rows: TrainingRows
    context: Context

    def preset(self, cached_function, value):
        """Make a warm start, or the batches, whatever the test needs."""
        self.rows.cache[cached_function, self.context] = value


def fold_of(features, positive, target=TARGET, groups=None, **options):
    options = {"metric": "tpr_at_fpr" if target.kind == "fpr" else "fpr_at_tpr"} | options
    return Inputs(TrainingRows(features, positive, groups=groups), Context(target, **options))


def configured(method, **given):
    """What is not given is in the middle of its range. It learns from the labels themselves."""
    middle = Space(METHODS[method].domains(TARGET, "tpr_at_fpr", {})).nearest({})
    return middle | {"teacher": "none"} | given


def fitted(method, fold, *configurations):
    settings = [configured(method, **given) for given in configurations or [{}]]
    return resolve_name(METHODS[method].fit)(*fold, settings)


def caught(pack, features, positive, fpr=TARGET.rate):
    return np.array([tpr_at_fpr(s[~positive], s[positive], fpr) for s in pack.scores(features)])
