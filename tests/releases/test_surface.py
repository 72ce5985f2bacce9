"""Programs that were written against a release."""

import inspect

import pytest
from fastapi.testclient import TestClient

from releases.surface import breaks, own_methods, surface
from rolltune import roll, service, tuners
from rolltune.roll.model import Model
from rolltune.service.settings import Settings
from rolltune.tuners import tune
from rolltune.tuners.jobs.output import JobOutput
from support.apps import app_without_queue
from support.tables import payments

# These keys are still taken. Left out, they now follow the table, and the job's spec records them.
CHANGED_DEFAULTS = {
    "POST /v1/jobs body.split.calibration_fraction: defaults to 0.2",
    "POST /v1/jobs body.split.test_fraction: defaults to 0.2",
}


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    rows = payments()
    output = tune(rows[["amount"]], rows["fraud"], methods=["cslr"], trials=1, executor="local")
    app = app_without_queue(Settings(home=tmp_path_factory.mktemp("surface")))
    return surface(TestClient(app, base_url="http://localhost"), output)


def test_nothing_that_a_release_offered_is_gone_and_nothing_more_is_required(release, today):
    offered = set((release / "surface.txt").read_text().splitlines())
    assert breaks(offered - CHANGED_DEFAULTS, today) == []


@pytest.mark.parametrize(
    "fact",
    [
        "tuners.tune: takes fpr by name",
        "service.Client.wait: takes job_id as argument 1",
        "rolltune tune: takes --fpr (float)",
        "POST /v1/jobs body.split.folds: may be integer",
        "GET /v1/jobs/{job_id}/result answer.best_method: may be string",
        "method cslr: has the parameter l2",
    ],
)
def test_a_removal_is_noticed(today, fact):
    assert breaks(today, today - {fact}) == [f"gone: {fact}"]


@pytest.mark.parametrize("package", [roll, tuners, service], ids=lambda module: module.__name__)
def test_every_public_name_has_a_docstring_of_its_own(package):
    public = {name: getattr(package, name) for name in package.__all__}
    for name, cls in [*public.items(), ("Model", Model), ("JobOutput", JobOutput)]:
        methods = own_methods(cls).items() if inspect.isclass(cls) else ()
        public |= {f"{name}.{m}": function for m, function in methods if not m.startswith("_")}
    assert [name for name, value in public.items() if not value.__doc__] == []


def test_a_new_demand_is_a_break_only_where_the_release_had_none(today):
    added = {"POST /v1/jobs body: requires owner", "POST /v1/unborn body: requires grid"}
    assert breaks(today, today | added) == ["new: POST /v1/jobs body: requires owner"]
