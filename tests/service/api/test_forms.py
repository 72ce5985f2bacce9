"""The pages' forms and lists, with no browser and no queue."""

import re
from html import unescape

import pytest
from fastapi.testclient import TestClient
from starlette.datastructures import ImmutableMultiDict

from rolltune.roll import InputError
from rolltune.service.api.pages import job_form
from rolltune.service.api.pages.forms import Form
from rolltune.service.settings import Settings
from rolltune.service.store.database import connect
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import DatasetRow, Origin
from rolltune.service.store.search import Sought
from rolltune.service.store.stores import open_stores
from rolltune.service.store.tokens import Caller, Role
from rolltune.tuners.spec import Spec
from support.apps import app_without_queue
from support.tables import prepared


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"methods": "best", "value": "amount", "ignore": ["a.b"], "kinds": {"c: d": "text"}},
        {"objective": {"tpr": 0.8}, "threshold": "average", "header": False, "positive": 1},
        {"objective": {"metric": "pauc", "fpr": 1e-5}, "split": {"folds": 4, "group": "g"}},
        {"space": {"cslr": {"l2": {"low": 1, "high": 2}}}, "resources": {"gpus": 0}, "seed": 4},
    ],
)
def test_the_form_of_an_earlier_job_asks_for_the_same(keys):
    spec = Spec.parse({"label": "y", "dataset": "d"} | keys)
    form = job_form.form_like(CheckedJob(spec, [], "t").row(Origin.SERVER, spec, "home"))
    again = Spec.parse(job_form.spec_keys(form, "d"))
    assert again == spec and again.resources.leaves_gpus_open == ("resources" not in keys)


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"label": ""}, "label"),
        ({"objective.fpr": "0.1", "objective.tpr": "0.9"}, "objective.fpr"),
        ({"encoding": "none"}, "encoding"),
        ({"kind:a": "colour"}, "columns"),
        ({"more": "{"}, "more"),
        ({"more": '{"prevalence": 2}'}, "more"),
        ({"more": '{"trails": 2}'}, "more"),
        ({"more": '{"trials": 0}'}, "more"),
        ({"more": '{"trials": 2}', "trials": "0"}, "trials"),
        ({"budgets": "0.1 5"}, "budgets"),
        ({"seeds": "0"}, "seeds"),
    ],
)
def test_an_error_stands_beside_its_field(typed, field):
    form = Form(ImmutableMultiDict({"label": "y"} | typed))
    with job_form.catching_errors(form):
        job_form.sweep_of(form, Spec.parse(job_form.spec_keys(form, "d")), "t", list)
    assert (list(form.errors), form.status) == ([field], 422)


def test_a_job_that_kept_no_request_can_be_run_again_for_another_target():
    spec = prepared(space={"cslr": {"l2": 0.5}}).spec
    (job := CheckedJob(spec, [], "t").row(Origin.SERVER, spec, "home")).request = None
    typed = dict(job_form.form_like(job).values) | {"objective.fpr": "", "objective.tpr": "0.9"}
    again = Spec.parse(job_form.spec_keys(Form(ImmutableMultiDict(typed)), "d"))
    assert (again.objective.metric, again.space) == ("fpr_at_tpr", {"cslr": {"l2": 0.5}})


def test_an_ignored_column_is_ignored_in_each_table_of_a_sweep_that_has_it():
    typed = {"label": "y", "kind:a\r\nb": "ignored", "more": '{"ignore": ["c"]}', "tables": "e"}
    form = Form.of(ImmutableMultiDict(typed))
    spec = Spec.parse(job_form.spec_keys(form, "d"))
    points = job_form.sweep_of(form, spec, "t", lambda _id: ["y", "c"]).points(str)
    assert [point.spec.ignore for point in points] == [["a\nb", "c"], ["c"]]


def test_an_error_that_asks_for_an_option_stands_beside_that():
    with job_form.catching_errors(form := Form()):
        raise InputError("Job 2 (a (b), fpr 0.1) cannot run. label: Name one with --positive.")
    assert list(form.errors) == ["positive"] and form.errors["positive"].startswith("Job 2 (")


def test_a_searched_list_is_paged_to_its_end(home):
    app = app_without_queue(settings := Settings(home=home), mlflow_url=lambda _own: None)
    names = [f"{'100%' if number % 2 else '1000'} of {number}.csv" for number in range(60)]
    with connect(settings).begin() as session:
        session.add_all(DatasetRow(id=name, name=name, rows=1, columns=[]) for name in names)
    browser, query, found = TestClient(app, base_url="http://localhost"), ["?q=OF+100%25"], []
    while query:
        page = browser.get(f"/datasets{unescape(query[0])}").text
        found.append(re.findall(r"<bdi>(.*?)</bdi>", page))
        query = re.findall(r'href="([^"]*)">Older', page)
    assert found == [names[:9:-2], names[9::-2]]


def test_jobs_are_found_by_name_file_owner_and_id(home):
    stores, ids = open_stores(Settings(home=home)), []
    for name, file, owner in [("May", "cards.csv", "ana"), (None, "may.csv", "ben")]:
        spec, by = Spec.parse({"label": "y", "name": name}), Caller(owner, Role.MEMBER)
        stores.jobs.add(row := CheckedJob(spec, [], file).row(Origin.SERVER, spec, "home", by))
        ids.insert(0, row.id)
    stores.jobs.cancel(ids[0])
    for sought, expected in [
        (Sought("may"), ids),
        (Sought("may ana"), ids[1:]),
        (Sought(ids[0][:12]), ids[:1]),
        (Sought("may", state="queued"), ids[1:]),
        (Sought(owner="ben"), ids[:1]),
    ]:
        assert [row.id for row in stores.search.jobs(9, None, sought)] == expected


def test_a_library_that_accepts_html_still_gets_problem_documents(home):
    app = app_without_queue(Settings(home=home), mlflow_url=lambda _own: None)
    http = TestClient(app, base_url="http://localhost", headers={"Accept": "text/html, */*"})
    assert http.get("/v1/jobs/none").json()["status"] == 404
    opened = http.get("/v1/jobs/none", headers={"Upgrade-Insecure-Requests": "1"})
    assert opened.status_code == 404 and "<h1>That is not here." in opened.text


def test_a_server_stays_closed_after_its_last_token_is_revoked(home):
    tokens = open_stores(settings := Settings(home=home)).tokens
    token = tokens.add("ana", Role.ADMIN)
    for name in ("ana", "", " a", "a\nb"):
        with pytest.raises(InputError, match="NAME: "):
            tokens.add(name, Role.VIEWER)
    tokens.revoke("ana")
    http = TestClient(app_without_queue(settings), base_url="http://localhost")
    assert http.get("/v1/methods", headers={"Authorization": f"Bearer {token}"}).status_code == 401
