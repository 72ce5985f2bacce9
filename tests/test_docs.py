import re

import pytest

from rolltune.roll.metrics import METRICS
from rolltune.roll.target import Target
from rolltune.service.cli.spec_file import build_spec
from rolltune.tuners.methods import METHODS
from rolltune.tuners.searchers import SEARCHERS
from rolltune.tuners.spec import Spec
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


def test_the_example_spec_is_valid(tmp_path):
    (tmp_path / "spec.yaml").write_text(example("spec", "yaml"))
    assert build_spec(tmp_path / "spec.yaml", {}, {}).space["roll"]["lr"] == 0.01


@pytest.mark.parametrize("kind", ["fpr", "tpr"])
def test_the_spec_page_names_everything_that_can_be_asked_for(kind):
    parameters = [name for m in METHODS.values() for name in m.parameters(Target(kind, 0.5))]
    names = [*Spec.model_fields, *METHODS, *SEARCHERS, *METRICS, *parameters]
    assert [name for name in names if not re.search(f"`{name}[`.]", page("spec"))] == []
