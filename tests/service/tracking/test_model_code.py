"""The code and the requirements of a logged model, in other Pythons."""

import json
import subprocess
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from packaging.requirements import Requirement

from rolltune.roll import load_model
from rolltune.roll.model.model_io import save_model
from rolltune.service.tracking.model_code import requirements, write_code
from rolltune.service.tracking.models import _signature
from support.jobs import finish
from support.tables import CHECKOUT, notes, payments, prepared

RELEASE = CHECKOUT / "tests" / "releases" / "0.1.0"
MODELS = RELEASE / "outputs" / "dense" / "models"
SCORE = """
import sys
sys.path[:0] = sys.argv[1:3]
import pandas
from rolltune.service.mlflow_model import _load_pyfunc
rows = pandas.read_csv(sys.argv[3])
print([_load_pyfunc(model).predict(rows)["score"].tolist() for model in sys.argv[4:]])
for loaded in map(_load_pyfunc, sys.argv[4:]):
    params = {"probability": bool(loaded.model.probability_curve), "reasons": 1, "top": 1}
    assert "=" in loaded.predict(rows, params)["reason_1"].item()
"""


def link_libraries(lines, site):
    """Put only these distributions into `site`, with those that they require."""
    for wanted in map(Requirement, lines):
        if wanted.marker is None or wanted.marker.evaluate({"extra": ""}):
            found = metadata.distribution(wanted.name)
            assert wanted.specifier.contains(found.version)
            names = {file.parts[0] for file in found.files} - {"..", "__pycache__"}
            for name in (new := [name for name in names if not (site / name).exists()]):
                (site / name).symlink_to(found.locate_file(name))
            link_libraries((new and found.requires) or (), site)


def test_a_model_scores_with_only_its_own_code_and_its_requirements(tmp_path):
    models, rows = sorted(MODELS.iterdir()), RELEASE / "dense-new.csv"
    (site := tmp_path / "site").mkdir()
    link_libraries(requirements(MODELS / "roll-blend"), site)
    code = write_code(tmp_path / "code").parent
    command = [sys.executable, "-I", "-S", "-c", SCORE, code, site, rows, *models]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    expected = [load_model(model).decision_function(pd.read_csv(rows)).tolist() for model in models]
    assert json.loads(done.stdout) == expected
    assert not any("lightgbm" in line for line in requirements(MODELS / "roll"))


def test_an_ensemble_with_text_does_too_and_its_text_may_be_left_out(tmp_path, brief_training):
    frame = payments(500, 100)
    frame["note"] = notes(np.random.default_rng(0), frame["fraud"] == "yes")
    model = finish(prepared(frame, methods=["ensemble"], split={"folds": 2})).models["ensemble"]
    save_model(model, folder := tmp_path / "model")
    frame.to_csv(rows := tmp_path / "rows.csv", index=False)
    (site := tmp_path / "site").mkdir()
    link_libraries(requirements(folder), site)
    code = write_code(tmp_path / "code").parent
    scores = subprocess.check_output(
        [sys.executable, "-I", "-S", "-c", SCORE, code, site, rows, folder]
    )
    with pytest.warns(UserWarning, match="has gaps"):
        assert json.loads(scores) == [model.decision_function(pd.read_csv(rows)).tolist()]
    assert _signature(folder).inputs.optional_input_names() == ["note"]


def test_the_signature_lets_the_weights_through_to_monitoring(tmp_path):
    save_model(replace(load_model(MODELS / "cslr"), weight="w"), tmp_path)
    assert _signature(tmp_path).inputs.optional_input_names() == ["w"]


def test_a_models_code_does_not_hide_an_installed_rolltune(tmp_path):
    script = (
        "import sys; sys.path[:0] = sys.argv[1:]; import rolltune.roll, rolltune.service.archives; "
        "print(rolltune.roll.__file__)"
    )
    copies = [write_code(tmp_path / name).parent for name in ("one", "two")]
    found = subprocess.check_output([sys.executable, "-I", "-c", script, *copies], text=True)
    assert Path(found.strip()).samefile(sys.modules["rolltune.roll"].__file__)
