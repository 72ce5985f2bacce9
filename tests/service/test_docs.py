import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
import typer

from rolltune.roll import load_model
from rolltune.roll.roc.metrics import METRICS
from rolltune.roll.roc.target import Target
from rolltune.service.cli.main import app
from rolltune.service.cli.spec_file import build_spec
from rolltune.tuners.methods import METHODS
from rolltune.tuners.searchers import SEARCHERS
from rolltune.tuners.spec import Spec
from support.product import ONE_SPLIT, ROLLTUNE, environment
from support.tables import CHECKOUT, payments

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def page(name):
    return (CHECKOUT / "docs" / f"{name}.md").read_text()


def examples(name, language):
    return re.findall(f"```{language}\n(.*?)```", page(name), re.DOTALL)


def example(name, language):
    return examples(name, language)[0]


@pytest.fixture
def shell(server, tmp_path):
    """Runs a page's commands, in a folder with the files that they name."""
    if missing := [name for name in ("curl", "jq", "unzip") if not shutil.which(name)]:
        pytest.skip(f"The commands need {missing}.")
    for seed, name in enumerate(("payments", "new", "april")):
        rows = payments(seed=seed).rename(columns={"fraud": "is_fraud"})
        rows.assign(payment_id=rows.index, card=rows.index // 2).to_csv(
            tmp_path / f"{name}.csv", index=False
        )

    def run_page(name, flags="--outer-folds 1"):
        # These shorten each job, and are added to the command as it is written.
        shorter = f"""rolltune() {{
            if [[ $1 = tune && $* != *--server* ]]; then set -- "$@" --executor local; fi
            if [[ $1 = tune ]]; then set -- "$@" --trials 2 {flags}; fi
            {ROLLTUNE} "$@"
        }}
        python() {{ {sys.executable} "$@"; }}
        """
        script = "".join(examples(name, "sh")).replace("http://127.0.0.1:8000", server.url)
        script = script.replace('"label":', json.dumps(ONE_SPLIT)[1:-1] + ', "label":')
        command = ["bash", "-euo", "pipefail", "-c", shorter + script]
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=environment(server.home),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run_page


def test_the_tutorial_runs(shell, server, tmp_path):
    printed = shell("tutorial", flags="")
    assert f"{server.mlflow}/#/experiments/" in printed
    assert list(pd.read_csv(tmp_path / "scores.csv")) == ["reading", "score", "prediction"]
    queue = pd.read_csv(tmp_path / "queue.csv")
    assert len(queue) == 50 and queue["probability"].min() > 0.5 and queue["reason_1"].notna().all()
    assert (tmp_path / "roll.onnx").exists() and "f7" in (tmp_path / "drift.html").read_text()
    assert "f7: Its unit" in printed and "Exit status 3" in printed
    assert load_model(tmp_path / "recalibrated").target.rate == 0.01


def test_the_services_commands_run(shell, tmp_path):
    printed = shell("service")
    # This is the one job among the tests that has the default number of trials.
    assert '"baseline": "cslr"' in printed and printed.count("event: trial\n") == 3 * 48
    assert "Deploy" in (tmp_path / "report.html").read_text()
    assert (
        load_model(tmp_path / "roll").columns == load_model(tmp_path / "served/models/roll").columns
    )


def test_the_registered_model_loads(shell, server, tmp_path):
    best = re.search(r"Deploy ([\w-]+)", shell("mlflow")).group(1)
    script = example("mlflow", "python") + "scores.to_pickle('scores')"
    subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment(server.home), check=True
    )
    rows = pd.read_csv(tmp_path / "new.csv", keep_default_na=False)
    expected = load_model(tmp_path / "registered/models" / best).decision_function(rows)
    assert pd.read_pickle(tmp_path / "scores")["score"].tolist() == expected.tolist()


def test_every_command_in_the_manual_and_the_help_parses():
    files = [*PAGES, *(CHECKOUT / "service" / "cli").glob("*.py")]
    text = "".join(file.read_text() for file in files).replace("\\\n", "")
    program = typer.main.get_command(app)
    lines = re.findall(rf"^ *rolltune ((?:{'|'.join(program.commands)})\b.*)", text, re.MULTILINE)
    assert len(lines) > 20
    for line in lines:
        command, words = program, shlex.split(line.partition(" || ")[0], comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("rolltune", words)


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_every_link_leads_somewhere(file):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", file.read_text())
    for path, anchor in links:
        target = file.parent / path if path else file
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], path


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(example("usage", "python"), names)
    assert names["flags"][names["y"]].mean() > 0.15
    assert names["scorer"].weight.grad.abs().sum() > 0


def test_the_search_examples_run(server):
    names = {}
    function, sampler, study = examples("search", "python")
    exec(function + sampler, names)
    assert max(names["found"].fun, names["same"].fun, names["study"].best_value) < 1e-6
    exec(study.replace("http://127.0.0.1:8000", server.url), names)
    assert names["best"]["params"] == pytest.approx({"x": 2, "n": 3}, abs=1e-3)


def test_the_onnx_example_runs(small_output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (model := load_model(small_output / "models" / "roll")).export("roll.onnx")
    exec(example("serving", "python"), names := {})
    assert names["score"] == pytest.approx(model.decision_function([names["row"]]), abs=1e-6)


def test_the_example_gains_from_roll():
    names = runpy.run_path(str(CHECKOUT / "examples" / "own_model.py"))
    assert names["after"] > names["before"] + 0.02


def test_the_example_spec_is_valid(tmp_path):
    (tmp_path / "spec.yaml").write_text(example("spec", "yaml"))
    assert build_spec(tmp_path / "spec.yaml", {}, {}).space["roll"]["lr"] == 0.01


@pytest.mark.parametrize("kind", ["fpr", "tpr"])
def test_the_spec_page_names_everything_that_can_be_asked_for(kind):
    parameters = [name for m in METHODS.values() for name in m.parameters(Target(kind, 0.5), "")]
    methods = [name.removesuffix("-linear") for name in METHODS]
    names = [*Spec.model_fields, *methods, *SEARCHERS, *METRICS, *parameters]
    assert [name for name in names if not re.search(f"`{name}[`.]", page("spec"))] == []
