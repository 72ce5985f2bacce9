import numpy as np
import pytest

from support.jobs import finish
from support.tables import payments, prepared

FRAME = payments(20_000, 5000)


def truth(rows):
    return FRAME["fraud"].to_numpy()[rows.numbers - 1] == "yes"


@pytest.mark.parametrize(
    ("noise", "rates"),
    [
        ({"kind": "symmetric"}, [0.2, 0.2]),
        ({"kind": "asymmetric"}, [0, 0.2]),
        ({"kind": "asymmetric", "negative_rate": 0.05}, [0.05, 0.2]),
        ({"kind": "instance"}, [0.2, 0.2]),
    ],
    ids=str,
)
def test_labels_flip_at_their_rates_everywhere_but_in_the_test(noise, rates):
    job, clean = prepared(FRAME, label_noise=noise | {"rate": 0.2}), prepared(FRAME)
    assert list(job.test.numbers) == list(clean.test.numbers)
    assert list(job.test.positive) == list(truth(job.test))
    seen = job.problem.rows, job.calibration
    true, given = np.concatenate([[truth(rows), rows.positive] for rows in seen], axis=1)
    assert [given[~true].mean(), 1 - given[true].mean()] == pytest.approx(rates, abs=0.015)
    assert len(true) + len(job.test) == len(FRAME)


@pytest.mark.parametrize(("kind", "depends"), [("symmetric", False), ("instance", True)])
def test_only_instance_noise_depends_on_the_features(kind, depends):
    job = prepared(FRAME, label_noise={"kind": kind, "rate": 0.3})
    rows = job.problem.rows.take(truth(job.problem.rows) & (job.problem.fold >= 0))
    features = np.c_[job.problem.preprocessor.transform(rows.features), np.ones(len(rows))]
    explained = features @ np.linalg.lstsq(features, rows.positive.astype(float))[0]
    assert (explained.std() > 0.07) == depends


def test_noise_ends_the_guarantee_unless_its_rate_is_zero():
    noisy, at_zero, clean = (
        finish(prepared(methods=["cslr"], label_noise=noise))
        for noise in ({"kind": "symmetric", "rate": 0.1}, {"kind": "symmetric", "rate": 0}, None)
    )
    assert not noisy.methods["cslr"].guaranteed and "no guarantee" in noisy.warnings[0]
    assert at_zero.methods == clean.methods and clean.methods["cslr"].guaranteed
