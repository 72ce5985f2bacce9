import json

import pytest
from playwright.sync_api import expect

from rolltune.roll.errors import InputError
from rolltune.service.settings import Settings
from rolltune.service.store.stores import open_stores
from support.browser import Visit, chromium
from support.jobs import undisturbed_trials
from support.product import SMALL_JOB, answers, anywhere, detail, run, wait_for
from support.tables import payments

NAME = """=<img src="//name.example">{{7*7}}"""
BASE = SMALL_JOB | {"methods": ["roll-linear", "cslr"], "trials": 3}


@pytest.fixture(scope="module")
def spec(server, small_job, tmp_path_factory):
    """Two tables, of which one has a label of its own, at two budgets."""
    file = tmp_path_factory.mktemp("other") / "other.csv"
    payments(800, 80, seed=5).rename(columns={"fraud": "y"}).to_csv(file, index=False)
    tables = [small_job["dataset"], {"dataset": server.upload(file), "label": "y", "name": NAME}]
    return {"name": NAME, "base": BASE, "grid": {"dataset": tables, "objective.fpr": [0.05, 0.1]}}


@pytest.fixture(scope="module")
def swept(server, spec):
    answer = server.api.post("/v1/sweeps", json=spec, headers={"Idempotency-Key": "swept"})
    assert answer.status_code == 202, answer.text
    route = answer.headers["Location"]
    wait_for(lambda: server.api.get(route).json()["headline"])
    return server.api.get(route).json()


def test_a_sweep_runs_ordinary_jobs_and_compares_them(api, spec, swept):
    assert (swept["state"], swept["counts"]["succeeded"], swept["share_done"]) == (
        "succeeded",
        4,
        1,
    )
    assert api.submit_sweep(spec, idempotency_key="swept")["id"] == swept["id"]
    assert swept["id"] in [sweep["id"] for sweep in api.sweeps("succeeded")]
    first = swept["jobs"][0]
    assert api.job(first)["sweep"] == swept["id"]
    assert anywhere(api.trials(first)) == undisturbed_trials(BASE)
    gaps = [api.result(job)["comparisons"][0]["difference"] for job in swept["jobs"]]
    found = {c["fpr"]: c["difference"] for c in api.sweep_result(swept["id"])["comparisons"]}
    assert found == pytest.approx({0.05: sum(gaps[::2]) / 2, 0.1: sum(gaps[1::2]) / 2})
    with pytest.raises(InputError, match="belongs to sweep"):
        api.delete_job(first)
    with pytest.raises(InputError, match="another spec"):
        api.submit_sweep(spec, name="other", idempotency_key="swept")


def test_one_job_that_cannot_run_refuses_them_all(server, api, spec):
    before = len(list(api.jobs()))
    for grid, words in [
        ({"by": ["country", "town"]}, "Job 3 (payments.csv, by town"),
        ({"dataset": ["nothing"]}, "no data set with the id 'nothing'"),
        ({"resources.gpus": [1]}, "no Ray node has"),
        ({"trials": [100_000], "methods": ["all"]}, "ROLLTUNE_MAX_TRIALS"),
    ]:
        bad = spec | {"grid": grid | {k: v for k, v in spec["grid"].items() if k not in grid}}
        assert words in detail(server.api.post("/v1/sweeps", json=bad), 422)
    assert len(list(api.jobs())) == before
    assert "no sweep" in detail(server.api.get("/v1/sweeps/nothing"), 404)


def test_the_command_downloads_what_the_routes_give(server, api, swept, home):
    where = "--server", server.url
    done = run(home, "sweeps", "download", swept["id"], "--out", "out", *where)
    assert done.returncode == 0, done.stderr
    result = json.loads((home.parent / "out" / "sweep.json").read_text())
    assert result["comparisons"] == api.sweep_result(swept["id"])["comparisons"]
    assert (home.parent / "out" / "report.html").read_text() == api.sweep_report(swept["id"])
    assert len(list(home.parent.glob("out/jobs/*/models/cslr/model.json"))) == 4
    assert swept["headline"] in run(home, "sweeps", "watch", swept["id"], *where).stdout


def test_the_dashboard_link_opens_on_the_figures_of_sweep_json(server, api, swept):
    result, record = (
        api.sweep_result(swept["id"]),
        open_stores(Settings(home=server.home)).mirroring,
    )
    wait_for(lambda: not record.lacking(swept["id"]) and answers(f"{server.mlflow}/health"))
    with chromium() as browser:
        page = (visit := Visit(browser)).page
        page.set_viewport_size({"width": 1440, "height": 1400})
        page.goto(result["mlflow"]["url"])
        plots = page.locator(".js-plotly-plot")

        def lines(place, count):
            """Each run's x and y in a chart. MLflow draws a faint copy of each line, unmarked."""
            expect(plots.nth(place).locator(".points:has(.point)")).to_have_count(count)
            drawn = "chart => chart.data.filter(d => d.x?.length).map(d => [d.name, [d.x, d.y]])"
            return dict(plots.nth(place).evaluate(drawn))

        for place, c in enumerate(result["comparisons"]):
            forest = lines(place, 4)
            for row, found in enumerate([c, *c["tables"]]):
                x, y = forest[f"{row}. {found['table']}" if row else "roll-linear"]
                assert x == sorted([found["low"], found["difference"], found["high"]])
                assert y == [row] * 3
            bars = plots.nth(4 + place).locator(".bartext")
            expect(bars).to_have_text([f"{c[count]:.2f}" for count in ("losses", "ties", "wins")])
        for place, figure in ((2, "test"), (3, "mean_rank")):
            for method, line in lines(place, 2).items():
                own = [found for found in result["methods"] if found["method"] == method]
                assert line == [[0.05, 0.1], [found[figure] for found in own]]

        page.get_by_role("link", name=f"2. {NAME}").click()
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="Job 3").click()
        expect(opened.value).to_have_url(api.result(swept["jobs"][2])["mlflow"]["url"])
        page.goto(opened.value.url.replace(swept["jobs"][2], "jobs"))
        opened.value.close()
        own = [job["methods"] for job in result["jobs"][2:]]
        tests = sorted(found["test"]["tpr_at_fpr"] for job in own for found in job.values())
        expect(page.get_by_text("roll_test vs cslr_test")).to_be_visible()
        expect(plots.first.locator(".bartext").first).to_be_attached()
        bars = plots.first.evaluate("chart => chart.data.flatMap(d => d.x)")
        assert sorted(bar for bar in bars if bar is not None) == tests
        assert visit.hosts == {"127.0.0.1"} and not page.locator("img[src*=example]").count()


def test_a_long_sweep_lets_others_run_and_can_be_cancelled_and_finished(
    server, api, spec, small_job, swept, request
):
    endless = {"base": small_job | {"methods": ["cslr"]}}
    endless["grid"] = {"seed": [*range(20)], "trials": [1, 50_000]}
    sweep = api.submit_sweep(endless, name=NAME)
    # Left running by a failure, it would slow every later test.
    request.addfinalizer(lambda: server.api.post(f"/v1/sweeps/{sweep['id']}/cancel"))
    wait_for(lambda: api.sweep(sweep["id"])["counts"]["succeeded"] >= 2)
    assert api.wait(api.submit(small_job, methods=["cslr"])["id"])["state"] == "succeeded"
    running = api.sweep(sweep["id"])
    assert running["state"] == "running" and running["counts"]["queued"] > 20
    assert "earlier jobs of its sweep" in api.job(sweep["jobs"][-1])["waiting"]
    assert "no result yet" in detail(server.api.get(f"/v1/sweeps/{sweep['id']}/result"), 409)
    assert "Cancel it first" in detail(server.api.delete(f"/v1/sweeps/{sweep['id']}"), 409)

    with chromium() as browser:
        visit = Visit(browser)
        visit.page.goto(server.url)
        assert swept["headline"] in visit.text and "seed 19" not in visit.text
        visit.page.locator(f"[id='{sweep['id']}']").get_by_role("link").first.click()
        expect(visit.page.locator("main")).to_contain_text("of 40 jobs done")
        assert NAME in visit.text and "left" in visit.text and visit.fits(360)
        assert api.cancel_sweep(sweep["id"])["state"] == "cancelled"
        expect(visit.page.locator("header")).to_contain_text("jobs were cancelled")

        visit.page.goto(f"{server.url}/v1/sweeps/{swept['id']}/report")
        for c in api.sweep_result(swept["id"])["comparisons"]:
            for found in (c, *c["tables"]):
                assert f"{found['low']:+.3f} to {found['high']:+.3f}" in visit.text
        assert NAME in visit.text and visit.fits(360) and visit.fits(1440)
        visit.page.get_by_text("payments.csv, fpr 0.1").click()
        assert visit.page.url.endswith(f"/v1/jobs/{swept['jobs'][1]}/report")
        assert visit.hosts == {"127.0.0.1"} and not visit.errors

    again = api.retry_sweep(sweep["id"])
    assert (again["state"], again["headline"], again["counts"]["cancelled"]) == ("running", None, 0)
    assert again["jobs"][0] == sweep["jobs"][0] and again["jobs"][1] != sweep["jobs"][1]
    api.cancel_sweep(sweep["id"])
    api.delete_sweep(sweep["id"])
    assert not [job for job in api.jobs() if job["sweep"] == sweep["id"]]
