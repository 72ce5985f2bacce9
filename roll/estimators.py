"""ROLL and cost-sensitive logistic regression as scikit-learn classifiers."""

import math
import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rolltune.roll.data.columns.labels import usual_positive
from rolltune.roll.data.splits.plan import SplitPlan
from rolltune.roll.errors import InputError, RolltuneError, quoted
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import calibrate
from rolltune.roll.training.cslr import fit_cslr
from rolltune.roll.training.inputs import Context, TrainingRows

_CALIBRATION_FRACTION, _PULL = 0.2, 15
# With fewer rows of the limited class, none is held out for calibration.
_FEWEST_TO_SPLIT = 25


class _BinaryClassifier(ClassifierMixin, BaseEstimator):
    """The estimators' shared parts. A subclass's `_scores` is above zero for a flagged row."""

    positive: Any

    def decision_function(self, X: Any) -> np.ndarray:
        """Score the rows of X, (rows, features). The result, (rows,), is above 0 for `classes_[1]`.

        That is scikit-learn's convention, and it holds even if `classes_[1]` is the negative class.
        """
        check_is_fitted(self)
        scores = self._scores(validate_data(self, X, reset=False, dtype=np.float64))
        return scores if self.positive_ == self.classes_[1] else -scores

    def predict(self, X: Any) -> np.ndarray:
        """The predicted label, one of `classes_`, for each row of X, (rows, features)."""
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _scores(self, features: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _read(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """Validate X and y, set `classes_` and `positive_`, and return (features, is positive)."""
        features, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(labels)
        self.classes_, counts = np.unique(labels, return_counts=True)
        if len(counts) != 2:
            found = "one class" if len(counts) == 1 else f"{len(counts)} classes"
            raise InputError(f"Only binary classification is supported, and y has {found}.")
        names = [str(label) for label in self.classes_]
        if self.positive is None:
            usual = usual_positive(names)
            self.positive_ = self.classes_[
                names.index(usual) if usual else int(counts[1] <= counts[0])
            ]
        elif self.positive in self.classes_.tolist():
            self.positive_ = self.positive
        else:
            raise InputError(f"positive: y has no {self.positive!r}. It has {quoted(names)}.")
        return features, labels == self.positive_

    def _check_between(self, name: str, limit: float = math.inf) -> None:
        value = getattr(self, name)
        if not isinstance(value, Real) or not 0 < float(value) < limit:
            allowed = "above 0" if limit == math.inf else f"between 0 and {limit}"
            raise InputError(f"{name} must be a number {allowed}, not {value!r}.")


class CostSensitiveLR(_BinaryClassifier):
    """Cost-sensitive logistic regression: a logistic loss with a cost for each class.

    It minimises mean(C(y) log(1 + exp(-y (w.x + b)))) + l2 |w|^2 / 2 by Newton's method. It does
    not scale the features.

    Args:
        c_pos: The cost of a positive row. "balanced" gives both classes the same total weight.
        c_neg: The cost of a negative row.
        l2: The strength of the L2 penalty on the weights. The intercept has no penalty.
        positive: The positive label. By default 1, true or yes in such a pair, else the rarer one.

    Attributes:
        classes_: The two labels, sorted.
        positive_: The positive label.
        coef_: The weights of `decision_function`, (1, features).
        intercept_: Its intercept, (1,).
    """

    def __init__(
        self,
        c_pos: float | str = "balanced",
        *,
        c_neg: float = 1.0,
        l2: float = 1e-4,
        positive: Any = None,
    ) -> None:
        self.c_pos = c_pos
        self.c_neg = c_neg
        self.l2 = l2
        self.positive = positive

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to numeric features X, (rows, features), and labels y of two classes. Returns self.

        Raises:
            InputError: A parameter is invalid, or y does not have exactly two classes.
            RolltuneError: Newton's method did not converge.
        """
        for name in ("c_neg", "l2") if self.c_pos == "balanced" else ("c_pos", "c_neg", "l2"):
            self._check_between(name)
        features, positive = self._read(X, y)
        # Centring conditions Newton's method, and keeps the optimum, since the bias has no penalty.
        centre = features.mean(axis=0)
        rows = TrainingRows(features - centre, positive)
        balanced = self.c_neg * rows.negatives / rows.positives
        c_pos: Any = balanced if self.c_pos == "balanced" else self.c_pos
        c_pos, c_neg, l2 = np.array([[c_pos], [self.c_neg], [self.l2]], float)
        found = fit_cslr(rows, Context(), c_pos=c_pos, c_neg=c_neg, l2=l2)
        self._weights = found.weights["linear"][0]
        self._bias = found.weights["bias"][0] - self._weights @ centre
        if not math.isfinite(self._bias):
            raise RolltuneError("The fit did not converge. Scale the features, or raise l2.")
        sign = 1 if self.positive_ == self.classes_[1] else -1
        self.coef_, self.intercept_ = sign * self._weights[None], np.array([sign * self._bias])
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each row's probability of each class, (rows, 2), in the order of `classes_`.

        The probabilities are for the cost-weighted classes, not for the data's own class ratio.
        """
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def _scores(self, features: np.ndarray) -> np.ndarray:
        return features @ self._weights + self._bias


class ROLLClassifier(_BinaryClassifier):
    """A classifier that is trained with the ROLL loss for a target FPR or TPR.

    It trains one configuration of the method `roll`, with no tuning, and standardises the features
    itself. Its threshold is calibrated on rows that are held out of training.

    Args:
        fpr: The highest acceptable false-positive rate; 0.01 if neither it nor `tpr` is given.
        tpr: The true-positive rate to reach, in place of `fpr`.
        scorer: "network" or "linear".
        bandwidth_scale: A factor on the kernel bandwidth that Silverman's rule gives.
        slack: The loss trains for this many times the error rate that the target allows.
        lr: Adam's initial learning rate.
        confidence: The probability with which the threshold must meet the target on new rows.
        positive: The positive label. By default 1, true or yes in such a pair, else the rarer one.
        random_state: Seeds the held-out rows, the initial weights and the batches.

    Attributes:
        classes_: The two labels, sorted.
        positive_: The positive label.
        guaranteed_: Whether there were enough held-out rows to reach `confidence`.
    """

    def __init__(
        self,
        fpr: float | None = None,
        *,
        tpr: float | None = None,
        scorer: str = "network",
        bandwidth_scale: float = 2.0,
        slack: float = 2.0,
        lr: float = 0.003,
        confidence: float = 0.95,
        positive: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.fpr = fpr
        self.tpr = tpr
        self.scorer = scorer
        self.bandwidth_scale = bandwidth_scale
        self.slack = slack
        self.lr = lr
        self.confidence = confidence
        self.positive = positive
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Train on numeric features X, (rows, features), and labels y, and set the threshold.

        Returns self. Warns if there are too few rows to guarantee the target.

        Raises:
            InputError: A parameter is invalid, or y does not have exactly two classes.
            RolltuneError: Training diverged.
        """
        from rolltune.roll.fitting.roll import roll

        target = self._checked_target()
        features, positive = self._read(X, y)
        seed = int(check_random_state(self.random_state).randint(2**31))
        calibration, training = self._hold_out(positive, target, seed)
        self._centre, spread = features[training].mean(axis=0), features[training].std(axis=0)
        self._scale = np.where(np.ptp(features[training], axis=0) > 0, spread, 1)
        standard = self._standardised(features)
        rows = TrainingRows(standard[training], positive[training])
        context = Context(target, "tpr_at_fpr" if target.kind == "fpr" else "fpr_at_tpr", seed)
        self._pack = getattr(roll, self.scorer)(rows, context, [self._configuration(target)])

        scores = self._pack.scores(standard[calibration])[0]
        if not np.isfinite(scores).all():
            raise RolltuneError("Training diverged: the scores are not finite. Lower lr.")
        threshold = calibrate(scores, target, self.confidence)
        self.guaranteed_ = threshold.guaranteed and not training.all()
        if not self.guaranteed_:
            warnings.warn(
                f"There are too few {target.limited_class}s to guarantee {target}.", stacklevel=2
            )
        # Scores are float32, so none can equal this float64, and no decision value is exactly 0.
        self._threshold = np.nextafter(threshold.value, np.inf if target.kind == "fpr" else -np.inf)
        return self

    def _scores(self, features: np.ndarray) -> np.ndarray:
        scores = self._pack.scores(self._standardised(features))[0]
        return scores.astype(np.float64) - self._threshold

    def _standardised(self, features: np.ndarray) -> np.ndarray:
        return ((features - self._centre) / self._scale).clip(-1e6, 1e6).astype(np.float32)

    def _checked_target(self) -> Target:
        if self.fpr is not None and self.tpr is not None:
            raise InputError("Give fpr or tpr, not both.")
        if self.scorer not in ("network", "linear"):
            raise InputError(f"scorer must be 'network' or 'linear', not {self.scorer!r}.")
        for name in ("bandwidth_scale", "slack", "lr"):
            self._check_between(name)
        for name in ("fpr", "tpr", "confidence"):
            if name == "confidence" or getattr(self, name) is not None:
                self._check_between(name, 1)
        return Target("fpr", self.fpr or 0.01) if self.tpr is None else Target("tpr", self.tpr)

    def _hold_out(self, positive: np.ndarray, target: Target, seed: int) -> tuple[np.ndarray, ...]:
        """The indices of the calibration rows, and a mask of the training rows."""
        limited = np.flatnonzero(positive == target.limits_positives)
        training = np.ones(len(positive), bool)
        if len(limited) >= _FEWEST_TO_SPLIT:
            plan = SplitPlan(target, self.confidence, 0, _CALIBRATION_FRACTION, folds=1)
            limited = np.random.default_rng(seed).permutation(limited)
            limited = limited[: plan.calibration_size(len(limited))]
            training[limited] = False
        return limited, training

    def _configuration(self, target: Target) -> dict[str, Any]:
        tail = target.looser_tail(self.slack)
        return {
            "train_fpr": tail,
            "train_tpr": 1 - tail,
            "bandwidth_scale": self.bandwidth_scale,
            "lr": self.lr,
            "bandwidth_rule": "silverman",
            "kernel": "logistic",
            "cross_entropy": 0,
            "pull": _PULL,
        }
