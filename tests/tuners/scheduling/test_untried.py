"""Jobs that start from earlier ones."""

import pytest

from rolltune.tuners.preparation.earlier_job import read_result, starting_from
from rolltune.tuners.preparation.problem import DELIVERED
from rolltune.tuners.searchers import SEARCHERS
from rolltune.tuners.spec import Spec
from support.jobs import collecting, finish
from support.tables import payments, prepared

ROWS = payments(400, 80)
GRID = {"cslr": {"c_pos": {"choices": [1, 2, 4, 8]}, "l2": {"choices": [0.001, 0.01, 0.1, 1.0]}}}


def job_after(earlier, **given):
    spec = Spec.parse({"label": "fraud", "methods": ["cslr"], "trials": 6} | given)
    spec = starting_from(spec, earlier) if earlier else spec
    # A server stores the spec as JSON, and runs the job from that.
    return prepared(ROWS, **spec.model_dump(mode="json"))


def configurations(*outputs):
    return [tuple(trial.params.values()) for output in outputs for trial in output.trials]


@pytest.mark.parametrize("searcher", SEARCHERS)
@pytest.mark.parametrize("space", [{}, GRID], ids=["ranges", "grid"])
def test_a_chain_of_jobs_repeats_only_each_best_configuration(searcher, space):
    chain = [finish(job_after(None, searcher=searcher, space=space))]
    for _ in range(2):
        output = finish(job_after(chain[-1], searcher=searcher, space=space))
        assert output.trials[0].params == chain[-1].methods["cslr"].best_params
        assert len(set(configurations(output)) - set(configurations(*chain))) == 5
        chain.append(output)


def test_a_folder_tells_what_was_tried_and_the_job_replays_the_same(tmp_path):
    (first := finish(job_after(None, trials=12))).save(tmp_path)
    job, packs, rerun = job_after(read_result(tmp_path), trials=12), [], []
    assert job.spec == job_after(first, trials=12).spec
    whole = finish(job, on_trials=collecting(packs))
    assert (
        finish(job, recorded={DELIVERED: packs[0] + packs[1]}, on_trials=collecting(rerun)).trials
        == whole.trials
    )
    assert rerun == packs[2:]
    third = starting_from(whole.spec, whole)
    assert third.start == {"cslr": [whole.methods["cslr"].best_params]}


def test_a_result_without_its_trials_still_gives_the_searcher_another_path(tmp_path):
    (first := finish(job_after(None, searcher="random"))).save(tmp_path)
    (tmp_path / "trials.csv").write_text("method;number\ncslr;0\n")
    second = finish(job_after(read_result(tmp_path), searcher="random"))
    assert len(set(configurations(first, second))) == 11


def test_earlier_configurations_come_last_once_a_finite_space_has_no_others():
    first = finish(job_after(None, space=GRID, trials=12))
    second = finish(job_after(first, space=GRID, trials=12))
    is_new = [c not in configurations(first) for c in configurations(second)]
    assert is_new == [False, *[True] * 4, *[False] * 7]
    assert len(set(configurations(second))) == 12
