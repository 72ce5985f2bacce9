"""Weights and values through the client, the server and Ray."""

import numpy as np
import pytest

from rolltune.roll import InputError
from support.jobs import undisturbed_trials
from support.product import SMALL_JOB, anywhere
from support.tables import payments


def test_a_server_tunes_and_evaluates_by_weight_and_value(api, tmp_path):
    frame = payments().assign(w=lambda rows: np.where(rows.fraud == "no", 10, 1))
    frame.to_csv(tmp_path / "sampled.csv", index=False)
    dataset = api.upload(tmp_path / "sampled.csv")["id"]
    spec = SMALL_JOB | {"methods": ["cslr"], "trials": 2, "weight": "w", "value": "amount"}
    with pytest.raises(InputError, match="auc-dfo cannot take row weights"):
        api.submit(spec, dataset=dataset, methods=["auc-dfo"])
    api.wait(job := api.submit(spec, dataset=dataset)["id"])
    assert anywhere(api.trials(job)) == undisturbed_trials(spec, frame)
    assert api.result(job)["spec"]["objective"]["metric"] == "value_at_fpr"
    found = api.evaluate(job, "cslr", dataset, value="w")["test_positives"]
    assert (found["value"]["caught"], found["value"]["total"]) == (found["flagged"], 160)
