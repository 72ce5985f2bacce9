import numpy as np
import pytest
import torch

from rolltune.roll import RolltuneError
from rolltune.roll.fitting import cslr
from rolltune.tuners.scheduling import sizing
from rolltune.tuners.scheduling.sizing import PackSizer
from support.jobs import finish
from support.tables import payments, prepared

JOB = {"methods": ["cslr"], "trials": 24}
EXABYTE = 1 << 60


def run_out_of_memory(monkeypatch, allocate, beyond):
    """Returns the sizes of the packs that ran out."""
    fit, refused = cslr.cslr, []

    def greedy_fit(rows, context, configurations):
        if len(configurations) > beyond:
            refused.append(len(configurations))
            allocate(EXABYTE // 8)
        return fit(rows, context, configurations)

    monkeypatch.setattr(cslr, "cslr", greedy_fit)
    return refused


@pytest.mark.parametrize("allocate", [np.empty, torch.empty])
@pytest.mark.parametrize("early_stopping", [False, True])
def test_a_pack_that_does_not_fit_is_split_and_the_job_goes_on(
    monkeypatch, allocate, early_stopping
):
    job = prepared(early_stopping=early_stopping, **JOB)
    undisturbed = finish(job)
    refused = run_out_of_memory(monkeypatch, allocate, beyond=2)
    output = finish(job)
    assert refused == [8, 4], "Later rounds should start with the size that fitted."
    assert output.trials == undisturbed.trials
    assert "was split, so the same seed may not" in output.warnings[0]


def test_splitting_ends_where_a_single_configuration_does_not_fit(monkeypatch):
    refused = run_out_of_memory(monkeypatch, np.empty, beyond=0)
    with pytest.raises(RolltuneError, match=r"All 24 of its trials failed\. .*MemoryError"):
        finish(prepared(**JOB))
    assert refused.count(1) == 8 and refused[-2:] == [8, 8]


def test_a_configuration_that_never_fits_takes_no_other_with_it(monkeypatch):
    job, fit = prepared(**JOB), cslr.cslr
    doomed = finish(job).trials[2].params

    def fit_unless_doomed(rows, context, configurations):
        if doomed in configurations or len(configurations) > 4:
            raise MemoryError
        return fit(rows, context, configurations)

    monkeypatch.setattr(cslr, "cslr", fit_unless_doomed)
    assert [trial.params for trial in finish(job).trials if trial.error] == [doomed]


def test_packs_shrink_with_wider_rows_and_with_the_memory_budget(monkeypatch):
    narrow = prepared().problem
    extra = {
        f"x{n}": column for n, column in enumerate(np.random.default_rng(0).random((90, 2000)))
    }
    wide = prepared(payments().assign(**extra)).problem
    assert PackSizer(wide, "roll").size(256, 3) < PackSizer(narrow, "roll").size(256, 3) / 2
    monkeypatch.setitem(sizing._PACK_BYTES, "cpu", 1 << 20)
    # Without the kernels, a model's hidden units alone take 4 * 32 bytes for each of 500 rows.
    assert 1 <= PackSizer(narrow, "roll").size(256, 3) <= (1 << 20) // (4 * 32 * 500)
