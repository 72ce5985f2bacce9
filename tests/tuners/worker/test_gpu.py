"""A worker's use of a GPU's memory, and its faults, on a card that is only pretended."""

import gc
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from rolltune.roll.errors import is_out_of_memory
from rolltune.roll.fitting import cslr
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.inputs import Context, TrainingRows, once_per_rows, once_per_width
from rolltune.roll.training.taught_starts import LinearStart
from rolltune.tuners.methods import METHODS
from rolltune.tuners.methods.costs import Cost
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker import evaluate
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.gpu import Gpu
from rolltune.tuners.worker.tasks import Fitted, Refit
from support.card import Card
from support.jobs import finish
from support.tables import prepared

GIB = 1 << 30


@pytest.fixture
def card(monkeypatch):
    return Card(monkeypatch, 16 * GIB)


@pytest.fixture
def fits(monkeypatch, card):
    """CSLR, as a deep method that is expected to take 1 GiB a model, and really takes `each`.

    It keeps `features` bytes on the card for each fold. `sizes` are those of its attempts.
    """
    found, fit = SimpleNamespace(each=GIB, features=0, sizes=[], fault=None), cslr.cslr
    on_card = once_per_rows(lambda _rows, _context: card.tensor(found.features))

    def pretend(rows, context, configurations):
        if context.device == "cuda":
            found.sizes.append(len(configurations))
            card.fault = found.fault
            # Like autograd's graph, it is in a cycle, and the error's traceback holds it too.
            held = [on_card(rows, context)]
            held.append(held)
            for _ in configurations:
                held.append(card.tensor(found.each))
            held.clear()
        return fit(rows, replace(context, device="cpu"), configurations)

    cost = Cost(lambda _: 0.001, lambda _: GIB)
    monkeypatch.setattr(cslr, "cslr", pretend)
    monkeypatch.setitem(METHODS, "cslr", replace(METHODS["cslr"], scorer="deep", cost=cost))
    gc.disable()
    yield found
    gc.enable()


def job(share=0.25, **more):
    return prepared(methods=["cslr"], trials=24, resources={"gpus_by_need": share}, **more)


def first_pack(problem):
    pack = replace(Scheduler(problem).next_task(), folds=range(1))
    assert len(pack.configurations) == 8
    return pack


@pytest.mark.parametrize(("total", "runs"), [(8, [1] * 8), (16, [3, 3, 2]), (80, [8])])
def test_a_pack_is_cut_to_the_workers_share_of_the_card_and_gives_the_same(card, fits, total, runs):
    card.total, pack = total * GIB, first_pack(problem := job().problem)
    outcome = Evaluator(problem).run(pack, gpu=Gpu(0.25))
    assert fits.sizes == runs and (outcome.device, outcome.was_split) == ("cuda:0", False)
    assert outcome == Evaluator(problem).run(pack)
    # Four such workers fit the card, with half a GiB each for CUDA's context.
    assert 4 * (card.fraction * total + 0.5) == pytest.approx(total)


def test_a_run_that_does_not_fit_is_freed_and_then_halved_for_good(card, fits):
    fits.each, card.total = 6 * GIB, 80 * GIB
    evaluator, gpu, pack = Evaluator(problem := job().problem), Gpu(0.25), first_pack(problem)
    outcome = evaluator.run(pack, gpu=gpu)
    assert fits.sizes == [8, 8, 4, 4, 2, 2, 2, 2] and outcome.was_split
    assert outcome == Evaluator(problem).run(pack)
    evaluator.run(pack, gpu=gpu)
    assert fits.sizes[8:] == [2] * 4


def test_a_refit_frees_another_jobs_folds_and_its_own_earlier_ones(card, fits):
    fits.features, gpu = 2 * GIB, Gpu(0.25)
    idle, problem = Evaluator(job(seed=1).problem), job().problem
    idle.run(pack := first_pack(problem), gpu=gpu)
    assert card.live == 2 * GIB
    problem = replace(problem, has_calibration_rows=False)
    refit, fits.sizes = Refit("cslr", pack.configurations[0]), []
    assert isinstance(Evaluator(problem).run(refit, gpu=gpu), Fitted)
    # Each of three folds and the whole needs a second attempt.
    assert fits.sizes == [1] * 8


def test_freeing_keeps_warm_starts_and_empties_the_card_of_their_rows_too(card):
    on_card = once_per_rows(lambda _rows, _context: card.tensor(GIB))

    @once_per_width
    def start(rows, _context, units):
        return LinearStart(replace(rows), ScorerPack("linear", {"bias": np.zeros(units)}))

    rows, context, gpu = TrainingRows(np.zeros((2, 1)), np.arange(2) > 0), Context(), Gpu()
    gpu.room_beside(rows)
    usual, other = start(rows, context), start(rows, context, 7)
    for each in (rows, usual.rows, other.rows):
        on_card(each, context)
    assert card.live == 3 * GIB
    gpu.free()
    assert (card.live, card.cached) == (0, 0)
    assert start(rows, context) is usual and start(rows, context, 7) is other


def test_what_never_fits_fails_with_the_card_left_empty(card, fits):
    fits.each, fits.features, gpu = 3 * GIB, GIB, Gpu(0.25)
    failure = Evaluator(problem := job().problem).run(first_pack(problem), gpu=gpu)
    assert failure.may_be_memory and "A larger share of the GPU" in failure.error
    assert fits.sizes[-2:] == [1, 1] and (card.live, card.cached, gpu.is_broken) == (0, 0, False)


def test_only_an_error_that_lasts_breaks_the_gpu(card, fits, monkeypatch):
    pack, gpu = first_pack(problem := job().problem), Gpu(0.25)
    with monkeypatch.context() as patch:
        patch.setattr(evaluate, "train", lambda *_: 1 / 0)
        Evaluator(problem).run(pack, gpu=gpu)
    assert not gpu.is_broken
    fits.fault = "CUDA error: device-side assert triggered"
    assert not Evaluator(problem).run(pack, gpu=gpu).may_be_memory and gpu.is_broken


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("CUDA error: out of memory", True),
        ("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasSgemm(handle)`", True),
        ("CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`", True),
        ("CUDA error: an illegal memory access was encountered", False),
    ],
)
def test_a_lack_of_memory_is_known_outside_torchs_allocator_too(message, expected):
    assert is_out_of_memory(RuntimeError(message)) is expected


def test_a_local_job_takes_the_whole_card_and_gives_it_back(card, fits):
    fits.features = GIB
    output = finish(job())
    assert (
        {trial.device for trial in output.trials} == {output.methods["cslr"].device} == {"cuda:0"}
    )
    assert (max(fits.sizes), card.fraction, card.live, card.cached) == (8, 1, 0, 0)


@pytest.mark.parametrize("cause", ["out of memory", "illegal memory access"])
def test_a_job_by_need_outlives_its_gpu_on_the_cpu(card, fits, cause):
    expected = finish(job(share=0))
    fits.each, fits.fault = 99 * GIB, None if cause == "out of memory" else cause
    output = finish(job())
    assert output.trials == expected.trials and {t.device for t in output.trials} == {"cpu"}
    assert output.warnings[0].startswith("cslr ran on the CPU of") and cause in output.warnings[0]
    # The first pack is tried three times: at 8, 4, 2 and 1, then just at 1, twice each.
    assert len(fits.sizes) == (1 if fits.fault else 8 + 2 + 2)


def test_wide_cslr_is_recorded_on_the_cpu_though_its_job_has_a_gpu(card):
    columns = pd.DataFrame(np.random.default_rng(0).random((400, 401))).add_prefix("x")
    frame = columns.assign(fraud=np.arange(400) % 4 == 0)
    output = finish(prepared(frame, methods=["cslr"], trials=1, resources={"gpus": 1}))
    assert output.trials[0].device == output.methods["cslr"].device == "cpu"
    assert not any("GPU" in warning for warning in output.warnings)
