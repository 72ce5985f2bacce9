"""The pages of a real job, in Chromium. Every name in it would do harm as markup."""

from itertools import product

import pytest
from playwright.sync_api import expect

from rolltune.service.settings import Settings
from rolltune.service.store.stores import open_stores
from support.browser import Visit, chromium
from support.journey import harmful, take_a_file_through_the_pages
from support.product import SMALL_JOB, answers, detail, wait_for
from support.tables import payments

NAME, LABEL, POSITIVE, COLUMN, VALUE = map(
    harmful, ("name", "label", "positive", "column", "value")
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    yield (made := Visit(browser))
    made.page.context.close()
    assert made.hosts == {"127.0.0.1"}


@pytest.fixture(scope="module")
def job(browser, server, tmp_path_factory):
    """Its id and its result, once MLflow holds all of it."""
    rows = payments().replace({"yes": POSITIVE, "DE": VALUE})
    file = tmp_path_factory.mktemp("marked") / "<b>rows&amp;.csv"
    rows.rename(columns={"fraud": LABEL, "country": COLUMN}).to_csv(file, index=False)
    names = {"name": NAME, "label": LABEL, "positive": POSITIVE, "by": COLUMN}
    job_id = server.submit(SMALL_JOB | names | {"dataset": server.upload(file), "trials": 8})
    assert server.finish(job_id)["state"] == "succeeded"
    jobs = open_stores(Settings(home=server.home)).jobs
    wait_for(lambda: jobs.get(job_id).mirrored and answers(f"{server.mlflow}/health"), pause=0.2)
    return job_id, server.get(job_id, "/result")


def in_counts(result):
    best = result["methods"][result["best_method"]]
    caught, alarms = best["test_positives"], best["test_negatives"]
    return f"catches {caught['flagged']} of {caught['rows']} positives, with {alarms['flagged']} "


def test_the_dashboard_link_lands_on_the_methods_side_by_side(visit, job):
    result = job[1]
    # MLflow draws only the charts that are in view.
    visit.page.set_viewport_size({"width": 1440, "height": 1500})
    visit.page.goto(result["mlflow"]["url"])
    bars, roc, progress = (visit.page.locator(".js-plotly-plot").nth(n) for n in (0, 1, 4))
    methods = sorted(result["methods"])
    expect(bars.locator(".point path")).to_have_count(len(methods))
    for chart in (roc, progress):
        expect(chart.locator(".js-line").first).to_be_attached()
        drawn = chart.evaluate("chart => chart.data.filter(d => d.y?.length).map(d => d.name)")
        assert sorted(set(drawn)) == methods
    for method, metric in product(methods, ("roc_tpr", "best_validation")):
        expect(visit.page.get_by_text(f"{method} ({metric})", exact=True)).to_be_in_viewport()
    figures = sorted(method["test"]["tpr_at_fpr"] for method in result["methods"].values())
    labels = sorted(map(float, bars.locator(".bartext").all_text_contents()))
    assert labels == pytest.approx(figures, abs=0.0051)
    assert roc.evaluate("chart => chart.layout.xaxis.range") == [0, 0.25]
    assert set(methods) <= set(visit.text.split())
    assert any(
        f"{c['difference']:+.2f} ({c['low']:+.2f}" in visit.text for c in result["comparisons"]
    )
    assert f"Deploy {result['best_method']}" in visit.text and "Assistant" not in visit.text
    assert not visit.page.locator("#name").count()


def test_the_root_page_leads_to_every_configuration(visit, server, job):
    job_id, result = job
    visit.page.goto(server.url)
    entry = visit.page.locator(f"[id='{job_id}']")
    for words in (NAME, "<b>rows&amp;.csv", in_counts(result)):
        expect(entry).to_contain_text(words)
    expect(entry.get_by_text("Dashboard")).to_have_attribute("href", result["mlflow"]["url"])
    assert "CPUs busy" in visit.text and visit.fits(360) and visit.fits(1440) and not visit.errors
    entry.get_by_text("Configurations").click()
    expect(visit.page.locator(".parcoords").first).to_contain_text("bandwidth_scale")
    assert "24 matching runs" in visit.text


def test_the_report_has_the_results_figures_and_loads_nothing(visit, server, job):
    job_id, result = job
    visit.page.goto(f"{server.url}/v1/jobs/{job_id}/report")
    figures = [f"{c['low']:+.3f} to {c['high']:+.3f}" for c in result["comparisons"]]
    for words in (NAME, LABEL, POSITIVE, COLUMN, VALUE, in_counts(result), *figures):
        assert words in visit.text
    curves = visit.page.locator("svg[aria-label^=ROC] .line:not(.rule)")
    assert [curve.bounding_box()["width"] > 200 for curve in curves.all()] == [True] * 3
    assert visit.fits(360) and visit.fits(1440)
    assert len(visit.requests) == 1 and not visit.errors


def test_an_unfinished_job_has_a_live_page(visit, server, api, small_job):
    endless = small_job | {"methods": ["roll-linear"], "trials": 50_000, "name": NAME}
    job_id = api.submit(endless)["id"]
    visit.page.goto(f"{server.url}/v1/jobs/{job_id}/report")
    expect(visit.page.locator("main")).to_contain_text("The best on validation is")
    assert "is running" in visit.text and NAME in visit.text and visit.fits(360)
    assert "running" in detail(server.api.get(f"/v1/jobs/{job_id}/report"), 409)
    api.cancel(job_id)
    expect(visit.page.locator("h1")).to_contain_text("was cancelled")
    api.delete_job(job_id)

    job_id = api.submit(endless)["id"]
    open_stores(Settings(home=server.home)).jobs.fail(job_id, COLUMN)
    visit.page.goto(f"{server.url}/v1/jobs/{job_id}/report")
    assert "The job failed" in visit.text and COLUMN in visit.text and not visit.errors
    expect(visit.page.get_by_role("link", name="Run it again")).to_be_visible()
    visit.page.get_by_role("link", name="its log").click()
    assert f"Failed. {COLUMN}" in visit.text
    api.delete_job(job_id)
    visit.page.goto(f"{server.url}/v1/jobs/{job_id}/report")
    assert "been deleted" in visit.text and "All jobs" in visit.text


def test_a_file_goes_through_the_pages_with_no_token(visit, server, tmp_path):
    visit.page.goto(server.url)
    take_a_file_through_the_pages(visit, server.api, tmp_path)
    assert "Log out" not in visit.text


def test_mlflows_assistant_is_off(server, job):
    assert (
        server.api.get(f"{server.mlflow}/ajax-api/3.0/mlflow/assistant/config").status_code == 404
    )
