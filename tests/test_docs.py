import re
import runpy

import pytest

from rolltune.roll.metrics import METRICS
from rolltune.roll.target import Target
from rolltune.service.cli.spec_file import build_spec
from rolltune.tuners.methods import METHODS
from rolltune.tuners.searchers import SEARCHERS
from rolltune.tuners.spec import Spec
from support.product import Server
from support.tables import CHECKOUT


def page(name):
    return (CHECKOUT / "docs" / f"{name}.md").read_text()


def example(name, language):
    return re.search(f"```{language}\n(.*?)```", page(name), re.DOTALL).group(1)


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(example("usage", "python"), names)
    assert names["flags"][names["y"]].mean() > 0.15
    assert names["scorer"].weight.grad.abs().sum() > 0


def test_the_search_examples_run(home):
    names = {}
    function, sampler, study = re.findall("```python\n(.*?)```", page("search"), re.DOTALL)
    exec(function + sampler, names)
    assert max(names["found"].fun, names["same"].fun, names["study"].best_value) < 1e-6
    with Server(home) as server:
        exec(study.replace("http://127.0.0.1:8000", server.url), names)
    assert names["best"]["params"] == pytest.approx({"x": 2, "n": 3}, abs=1e-3)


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
