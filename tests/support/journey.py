"""A person's way through the pages, from a file to a model, its scores and a sweep."""

import re
import zipfile

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from rolltune.roll import load_model
from support.tables import payments

_DROP = """(form, [name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], name));
    form.dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
}"""
_QUICK = '{"methods": ["cslr", "cslr-ratio"], "split": {"outer_folds": 1}}'


def harmful(word):
    """Text that would do harm as markup, a template or a formula."""
    return f"""=<img src="//{word}.example" id='{word}'>{{{{7*7}}}}&amp;"""


def take_a_file_through_the_pages(visit, http, folder):
    """It begins on the root page, and returns the first job's id. `http` checks the outcomes."""
    page, file_name = visit.page, "<img src=x onerror=alert(1)>&amp;.csv"
    label, column, name = map(harmful, ("label", "column", "name"))
    rows = payments(seed=7).rename(columns={"fraud": label})
    rows[column] = np.arange(len(rows)) % 4

    def check(*words):
        expect(page.locator("h1")).to_be_visible()
        assert [word for word in words if word not in visit.text] == []
        assert not page.locator("img").count() and visit.fits(360) and visit.fits(1440)

    def press(button):
        with page.expect_navigation():
            page.get_by_role("button", name=button, exact=True).press("Enter")

    def downloaded(link):
        with page.expect_download() as download:
            page.get_by_role("link", name=link).first.press("Enter")
        return download.value.path()

    def spec():
        return http.get(f"/v1/jobs/{page.url.rpartition('/')[2]}/result").json()["spec"]

    page.get_by_label("drop a table").set_input_files({"name": "a.csv", **_csv(b"")})
    press("Upload")
    expect(page.get_by_label("drop a table")).to_have_accessible_description(_about("empty"))
    with page.expect_navigation():
        page.locator("form.drop").evaluate(_DROP, [file_name, rows.to_csv(index=False)])
    page.get_by_label("Label column").select_option(label)
    press("Check again")
    check(file_name, f"{(rows[label] == 'yes').sum()} rows are positive", f"{column} Numbers")

    page.get_by_label(column, exact=True).select_option("Categories")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_text("More options").press("Enter")
    page.get_by_label("Trials").fill("2")
    page.get_by_label("Other keys").fill(_QUICK)
    (budget := page.get_by_label("False-alarm budget")).fill("5")
    press("Start")
    expect(budget).to_have_accessible_description(_about("For 5%, give 0.05"))
    expect(budget).to_be_focused()
    assert (budget.input_value(), page.locator("#name").input_value()) == ("5", name)
    check(file_name)
    budget.fill("0.05")
    budget.press("Enter")

    expect(page.get_by_role("heading", name="Models")).to_be_visible()
    job_url, first = page.url, spec()
    assert (first["kinds"], first["objective"]["fpr"]) == ({column: "categorical"}, 0.05)
    check(name, file_name, label, "Deploy cslr", "Dashboard", "All jobs")
    zipfile.ZipFile(downloaded("Download cslr")).extractall(folder / "model")
    assert downloaded("Export as ONNX").stat().st_size > 1000
    assert len(pd.read_csv(downloaded("Test scores"))) > 50

    new = rows[:300].drop(columns=label)
    content = new.to_csv(index=False).encode()
    page.get_by_label("choose a file").set_input_files({"name": "<img>.csv", **_csv(content)})
    press("Score")
    page.get_by_label("Column to copy").select_option(column)
    press("Apply")
    scores, model = pd.read_csv(downloaded("Download the scores")), load_model(folder / "model")
    np.testing.assert_allclose(scores["score"], model.decision_function(new), atol=1e-6)
    assert scores.columns[0] == f"'{column}"
    check("<img>.csv", column, f"flags {scores['prediction'].sum()} of 300 rows")
    page.get_by_role("link", name="Check for drift").click()
    check("No drift", column)
    page.get_by_role("link", name="The job").click()
    page.get_by_role("link", name="Log", exact=True).click()
    check(name, file_name, "The model of cslr was trained on", "Succeeded.")

    page.goto(job_url)
    page.get_by_role("link", name="Run it again").click()
    page.get_by_label("Seed").fill("5")
    press("Check again")
    page.get_by_label("Seed").fill("0")
    page.get_by_role("link", name="Data sets").click()
    page.go_back()
    expect(page.get_by_label("Seed")).to_have_value("0")
    page.get_by_text("Make it a sweep").click()
    page.get_by_label("Several targets").fill("0.1, 0.05")
    press("Start")
    expect(page.get_by_role("link", name="Download the summary")).to_be_visible()
    check(name, file_name, "2 jobs on 1 table")
    sweep_url = page.url
    page.get_by_role("link", name="Its jobs").click()
    check(name, file_name)
    page.get_by_role("link", name="fpr 0.05").click()
    assert spec() | {"name": name} == first
    page.goto(sweep_url)
    page.get_by_text("Delete this sweep").click()
    press("Delete it for good")
    page.get_by_label("Search").fill("name.example")
    press("Find")
    check(name, file_name)
    assert "fpr 0.05" not in visit.text
    page.get_by_role("link", name="Data sets").click()
    check(file_name)
    return job_url.rpartition("/")[2]


def _csv(content):
    return {"mimeType": "text/csv", "buffer": content}


def _about(words):
    return re.compile(re.escape(words))
