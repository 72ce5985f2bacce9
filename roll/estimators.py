"""ROLL and cost-sensitive logistic regression as scikit-learn classifiers."""

import math
import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rolltune.roll.data.columns.features import Features, Matrix
from rolltune.roll.data.columns.labels import usual_positive
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.data.splits.plan import SplitPlan
from rolltune.roll.errors import InputError, RolltuneError, quoted
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import calibrate
from rolltune.roll.roc.weights import at, uneven
from rolltune.roll.training.cslr import fit_cslr
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.linear_start import narrowed

_CALIBRATION_FRACTION, _PULL = 0.2, 15
# With fewer rows of the limited class, none is held out for calibration.
_FEWEST_TO_SPLIT = 25
# A sparse matrix within both limits is made dense, so it gives the same model as its dense form.
_MOST_DENSE_COLUMNS, _MOST_DENSE_CELLS = 400, 10_000_000
_MOST_SPELT_OUT = 1000
_RECODED = (
    "VotingClassifier, StackingClassifier, BaggingClassifier and cross_val_predict replace two "
    "labels by 0 and 1, in sorted order."
)


class _BinaryClassifier(ClassifierMixin, BaseEstimator):
    """The estimators' shared parts. A subclass's `_scores` is above zero for a flagged row."""

    positive: Any
    # After a fit on rows that stayed sparse: the columns that held any value. It ignores the rest.
    _sparse_columns: np.ndarray | None = None

    def decision_function(self, X: Any) -> np.ndarray:
        """Score the rows of X, (rows, features). The result, (rows,), is above 0 for `classes_[1]`.

        That is scikit-learn's convention, and it holds even if `classes_[1]` is the negative class.
        """
        check_is_fitted(self)
        features = validate_data(self, X, reset=False, accept_sparse="csr", dtype=np.float64)
        if self._sparse_columns is not None:
            scores = self._scores(_canonical(features)[:, self._sparse_columns])
        elif sparse.issparse(features):
            rows, at_once = features.shape[0], max(_MOST_DENSE_CELLS // features.shape[1], 1)
            parts = (features[start : start + at_once] for start in range(0, rows, at_once))
            scores = np.concatenate([self._scores(part.toarray()) for part in parts])
        else:
            scores = self._scores(features)
        return scores if self.positive_ == self.classes_[1] else -scores

    def predict(self, X: Any) -> np.ndarray:
        """The predicted label, one of `classes_`, for each row of X, (rows, features)."""
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags

    def _scores(self, features: Matrix) -> np.ndarray:
        raise NotImplementedError

    def _read(
        self, X: Any, y: Any, sample_weight: Any
    ) -> tuple[Matrix, np.ndarray, np.ndarray | None]:
        """Validate the rows, and set `classes_` and `positive_`.

        Returns (features, is positive, weights), without the rows whose weight is 0.
        """
        features, labels = validate_data(
            self, X, y, accept_sparse="csr", dtype=np.float64, order="C"
        )
        check_classification_targets(labels)
        weights = None if sample_weight is None else _checked_weights(sample_weight, len(labels))
        if weights is not None and not weights.all():
            features, labels, weights = (part[weights > 0] for part in (features, labels, weights))
        self.classes_, codes = np.unique(labels, return_inverse=True)
        counts = np.bincount(codes, weights)
        if len(counts) != 2:
            found = "one class" if len(counts) == 1 else f"{len(counts)} classes"
            raise InputError(f"Only binary classification is supported, and y has {found}.")
        self.positive_ = self._positive_label(counts)
        self._sparse_columns = None
        if sparse.issparse(features):
            features, (rows, width) = _canonical(features), features.shape
            if width <= _MOST_DENSE_COLUMNS and rows * width <= _MOST_DENSE_CELLS:
                features = features.toarray()
            else:
                self._sparse_columns = np.union1d(features.indices, [0])
                features = features[:, self._sparse_columns]
        return features, labels == self.positive_, weights

    def _positive_label(self, counts: np.ndarray) -> Any:
        names = [str(label) for label in self.classes_]
        # An estimator cannot tell the user's own 0 and 1 from a meta-estimator's codes.
        may_be_codes = self.classes_.dtype.kind in "iuf" and self.classes_.tolist() == [0, 1]
        if self.positive is not None:
            if self.positive in self.classes_.tolist():
                return self.positive
            hint = f" {_RECODED} Inside one, give the positive label's number." * may_be_codes
            raise InputError(f"positive: y has no {self.positive!r}. It has {quoted(names)}.{hint}")
        if may_be_codes and counts[1] > counts[0]:
            warnings.warn(
                f"{type(self).__name__} takes 1 for the positive label, though it is the commoner. "
                f"{_RECODED} Give positive=0 to catch the rarer class, or positive=1 to confirm.",
                stacklevel=4,
            )
        usual = usual_positive(names)
        return self.classes_[names.index(usual) if usual else int(counts[1] <= counts[0])]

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
            Inside a meta-estimator that recodes the labels, it is 0 or 1 by their sorted order.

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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to features X, (rows, features), dense or sparse, and labels y. Returns self.

        A row with a `sample_weight` of 2 counts as two such rows.

        Raises:
            InputError: A parameter is invalid, or y does not have exactly two classes.
            RolltuneError: Newton's method did not converge.
        """
        for name in ("c_neg", "l2") if self.c_pos == "balanced" else ("c_pos", "c_neg", "l2"):
            self._check_between(name)
        features, positive, weights = self._read(X, y, sample_weight)
        # Centring conditions Newton's method, and keeps the optimum, since the bias has no penalty.
        centred, centre = _centred(features)
        rows = TrainingRows(centred, positive, uneven(weights))
        negatives, positives = rows.class_totals
        balanced = self.c_neg * negatives / positives
        c_pos: Any = balanced if self.c_pos == "balanced" else self.c_pos
        c_pos, c_neg, l2 = np.array([[c_pos], [self.c_neg], [self.l2]], float)
        found = fit_cslr(rows, Context(), c_pos=c_pos, c_neg=c_neg, l2=l2)
        self._weights = found.weights["linear"][0]
        self._bias = found.weights["bias"][0] - self._weights @ centre
        if not math.isfinite(self._bias):
            raise RolltuneError("The fit did not converge. Scale the features, or raise l2.")
        sign = 1 if self.positive_ == self.classes_[1] else -1
        self.coef_ = np.zeros((1, self.n_features_in_))
        used = slice(None) if self._sparse_columns is None else self._sparse_columns
        self.coef_[0, used] = sign * self._weights
        self.intercept_ = np.array([sign * self._bias])
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each row's probability of each class, (rows, 2), in the order of `classes_`.

        The probabilities are for the cost-weighted classes, not for the data's own class ratio.
        """
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def _scores(self, features: Matrix) -> np.ndarray:
        return features @ self._weights + self._bias


class ROLLClassifier(_BinaryClassifier):
    """A classifier that is trained with the ROLL loss for a target FPR or TPR.

    It trains one configuration of the method `roll`, with no tuning, and standardises the features
    itself. Its threshold is calibrated on rows that are held out of training. A wide sparse matrix
    is never made dense: it is narrowed, as in a job.

    Args:
        fpr: The highest acceptable false-positive rate; 0.01 if neither it nor `tpr` is given.
        tpr: The true-positive rate to reach, in place of `fpr`.
        scorer: "network" or "linear".
        bandwidth_scale: A factor on the kernel bandwidth that Silverman's rule gives.
        slack: The loss trains for this many times the error rate that the target allows.
        lr: Adam's initial learning rate.
        confidence: The probability with which the threshold must meet the target on new rows.
        positive: The positive label. By default 1, true or yes in such a pair, else the rarer one.
            Inside a meta-estimator that recodes the labels, it is 0 or 1 by their sorted order.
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on X, (rows, features), dense or sparse, and labels y, and set the threshold.

        Returns self. Warns if there are too few rows to guarantee the target. `sample_weight`
        counts in training and in the threshold. If it differs among the rows of the class that the
        target limits, the threshold keeps a margin, but has no guarantee.

        Raises:
            InputError: A parameter is invalid, or y does not have exactly two classes.
            RolltuneError: Training diverged.
        """
        from rolltune.roll.fitting.roll import roll

        target = self._checked_target()
        features, positive, weights = _spelt_out(*self._read(X, y, sample_weight), target)
        seed = int(check_random_state(self.random_state).randint(2**31))
        calibration, training = self._hold_out(positive, target, seed)
        self._fit_scales(features[training], at(weights, training))
        standard = self._standardised(features)
        rows = TrainingRows(standard[training], positive[training], at(weights, training))
        context = Context(target, "tpr_at_fpr" if target.kind == "fpr" else "fpr_at_tpr", seed)
        narrowing, rows = narrowed(rows, context) if sparse.issparse(standard) else (None, rows)
        pack = getattr(roll, self.scorer)(rows, context, [self._configuration(target)])
        self._pack = narrowing.before(pack) if narrowing else pack

        scores = self._pack.scores(standard[calibration])[0]
        if not np.isfinite(scores).all():
            raise RolltuneError("Training diverged: the scores are not finite. Lower lr.")
        threshold = calibrate(scores, target, self.confidence, weights=at(weights, calibration))
        is_even = uneven(at(weights, positive == target.limits_positives)) is None
        self.guaranteed_ = threshold.guaranteed and is_even and not training.all()
        if not self.guaranteed_:
            name = f"{target.limited_class}s"
            cause = f"There are too few {name}" if is_even else f"The {name} need equal weights"
            warnings.warn(f"{cause} to guarantee {target}.", stacklevel=2)
        # Scores are float32, so none can equal this float64, and no decision value is exactly 0.
        self._threshold = np.nextafter(threshold.value, np.inf if target.kind == "fpr" else -np.inf)
        return self

    def _scores(self, features: Matrix) -> np.ndarray:
        scores = self._pack.scores(self._standardised(features))[0]
        return scores.astype(np.float64) - self._threshold

    def _fit_scales(self, features: Matrix, weights: np.ndarray | None) -> None:
        if sparse.issparse(features):
            self._preprocessor = Preprocessor.fit(_as_features(features))
        else:
            self._centre = np.average(features, axis=0, weights=weights)
            variances = np.average((features - self._centre) ** 2, axis=0, weights=weights)
            self._scale = np.where(np.ptp(features, axis=0) > 0, np.sqrt(variances), 1)

    def _standardised(self, features: Matrix) -> Matrix:
        if sparse.issparse(features):
            return self._preprocessor.transform(_as_features(features))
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


def _checked_weights(given: Any, rows: int) -> np.ndarray:
    try:
        weights = np.asarray(given, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"sample_weight must hold numbers: {error}") from error
    weights = np.full(rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (rows,):
        raise InputError(f"X has {rows:,} rows, but sample_weight has the shape {weights.shape}.")
    if len(faults := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        raise InputError(
            f"sample_weight[{faults[0]}] is {weights[faults[0]]:g}. A weight must be a finite "
            "number of 0 or more."
        )
    if not weights.any():
        raise InputError("sample_weight is zero for every row.")
    return weights


def _spelt_out(
    features: Matrix, positive: np.ndarray, weights: np.ndarray | None, target: Target
) -> tuple[Matrix, np.ndarray, np.ndarray | None]:
    """A table too small to hold any rows out, with whole weights as copies, and its rows sorted.

    So it gives exactly the model of those copies in any order, as scikit-learn's checks ask. In a
    larger table, copies would fall on both sides of the split, and spoil the threshold.
    """
    copies = np.ones(len(positive)) if weights is None else weights
    is_small = copies[positive == target.limits_positives].sum() < _FEWEST_TO_SPLIT
    is_whole = copies.sum() <= _MOST_SPELT_OUT and not (copies % 1).any()
    if sparse.issparse(features) or not (is_small and is_whole):
        return features, positive, uneven(weights)
    order = np.lexsort([*features.T, positive])
    rows = order.repeat(copies[order].astype(int))
    return features[rows], positive[rows], None


def _canonical(matrix: Matrix) -> sparse.csr_array:
    """A copy in CSR form, with no cell stored twice and no stored zero."""
    copy = sparse.csr_array(matrix, copy=True)
    copy.sum_duplicates()
    copy.eliminate_zeros()
    return copy


def _centred(features: Matrix) -> tuple[Matrix, np.ndarray]:
    """The features less their centre, and that centre. A mostly empty sparse column is left."""
    centre = features.mean(axis=0)
    if not sparse.issparse(features):
        return features - centre, centre
    rows, width = features.shape
    centre[np.bincount(features.indices, minlength=width) < rows / 2] = 0
    return features - sparse.csr_array(np.ones((rows, 1))) @ sparse.csr_array([centre]), centre


def _as_features(matrix: sparse.csr_array) -> Features:
    return Features(pd.DataFrame(index=range(matrix.shape[0])), matrix)
