from pkgutil import resolve_name

import numpy as np

from rolltune.roll.roc.metrics import tpr_at_fpr
from rolltune.roll.roc.target import Target
from rolltune.roll.training.fold import Fold
from rolltune.tuners.methods import METHODS
from rolltune.tuners.space import Space

TARGET = Target("fpr", 0.05)


def fold_of(features, positive, **options):
    return Fold(features, positive, **{"target": TARGET, "seed": 0} | options)


def configured(method, **given):
    """What is not given is in the middle of its range."""
    return Space(METHODS[method].domains(TARGET, "tpr_at_fpr", {})).nearest({}) | given


def fitted(method, fold, *configurations):
    settings = [configured(method, **given) for given in configurations or [{}]]
    return resolve_name(METHODS[method].fit)(fold, settings)


def caught(pack, features, positive, fpr=TARGET.rate):
    return np.array([tpr_at_fpr(s[~positive], s[positive], fpr) for s in pack.scores(features)])
