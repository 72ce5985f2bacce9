import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.taught_starts import taught_linear_start
from rolltune.roll.training.teacher import taught_batches, teachers_probabilities
from rolltune.tuners.report import sentences
from support.jobs import finish
from support.tables import prepared


def curved(rows=4000):
    rng = np.random.default_rng(0)
    features = rng.standard_normal((rows, 3), dtype=np.float32)
    chances = expit(features[:, 0] + features[:, 1] ** 2 - 4)
    return TrainingRows(features, rng.random(rows) < chances), chances


def test_its_probabilities_are_far_nearer_the_truth_than_the_labels_are():
    rows, chances = curved()
    taught = teachers_probabilities(rows, Context())
    assert np.mean((taught - chances) ** 2) < np.mean((rows.positive - chances) ** 2) / 6


def test_a_row_stands_for_each_class_as_often_as_its_probability_says():
    rows, _ = curved(600)
    taught, batches = teachers_probabilities(rows, Context()), taught_batches(rows, Context())
    classes = np.split(batches.rows, [batches.negatives], axis=1)
    for drawn, weights in zip(classes, (1 - taught, taught), strict=True):
        counts = np.bincount(drawn.ravel(), minlength=len(rows))
        np.testing.assert_allclose(counts, weights / weights.sum() * drawn.size, atol=1)


def test_whitening_changes_no_score():
    rows, chances = curved()
    line = taught_linear_start(rows, Context())
    (scores,) = line.as_scorer(line.start).scores(rows.features)
    np.testing.assert_allclose(scores, line.start.scores(line.rows.features)[0], atol=1e-4)
    assert roc_auc_score(chances > 0.1, scores) > 0.7


def test_a_taught_line_beats_cslr_where_no_line_fits_and_the_result_says_so():
    # Most positives differ a little in x. Fewer, in y, are the only ones that the budget reaches.
    rng = np.random.default_rng(0)
    kind = rng.choice(3, 12_000, p=[0.88, 0.08, 0.04])
    columns = {"x": rng.normal(1.0 * (kind == 1)), "y": rng.normal(3.5 * (kind == 2))}
    frame = pd.DataFrame(columns | {"fraud": kind > 0})
    frame.loc[rng.random(12_000) < 0.03, "x"] += 4
    output = finish(prepared(frame, methods=["roll-linear", "cslr"], objective={"fpr": 0.01}))
    line, cslr = (found.test["tpr_at_fpr"] for found in output.methods.values())
    assert line >= cslr and output.methods["roll-linear"].best_params["teacher"] == "stack"
    assert sentences.teacher(output).startswith("roll-linear learnt from a teacher")


def test_the_teacher_can_be_tuned_or_turned_off():
    def trials(teacher):
        fixed = {"weight": 1, "lr": 0.05, "teacher": teacher}
        output = finish(prepared(methods=["bce-linear"], space={"bce-linear": fixed}))
        return {t.params["teacher"]: t.auc for t in output.trials}, sentences.teacher(output)

    (both, _), (plain, sentence) = trials({"choices": ["stack", "none"]}), trials("none")
    assert both["none"] == plain["none"] != both["stack"] and sentence is None
