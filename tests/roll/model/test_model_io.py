import json
import shutil

import numpy as np
import pytest
import safetensors.numpy

from rolltune.roll import InputError, load_model
from support.tables import payments


@pytest.fixture
def folder(small_output, tmp_path):
    return shutil.copytree(small_output / "models" / "roll", tmp_path / "roll")


def documented_scores(rows, preprocessor, w):
    encoded = []
    for column in preprocessor["columns"]:
        values = rows[column["name"]]
        if column["kind"] == "categorical":
            encoded += [values == level for level in column["levels"]]
        else:
            encoded.append((values.fillna(column["fill"]) - column["centre"]) / column["scale"])
            encoded += [values.isna()] * column["flags_missing"]
    assert not preprocessor["derived"]
    x = np.column_stack(encoded).astype(float)
    ramps = (x[:, w["ramp_column"]] - w["ramp_low"]) / (w["ramp_high"] - w["ramp_low"])
    x = np.hstack([x, (ramps.clip(0, 1) - w["ramp_centre"]) @ w["projection"]])
    hidden = np.maximum(0, x @ w["hidden"].T + w["hidden_bias"])
    return x @ w["linear"] + w["bias"] + hidden @ w["output"]


def test_the_documented_format_is_enough_to_score_a_row(folder):
    description = json.loads((folder / "model.json").read_text())
    weights = safetensors.numpy.load_file(folder / "weights.safetensors")
    rows, members = payments(50, 10, seed=1), []
    for prefix in (f"{number}.embedded-network" for number in range(4)):
        own = {k.split(".")[2]: v[0] for k, v in weights.items() if k.startswith(prefix)}
        position = description["member_preprocessors"].get(prefix, -1)
        preprocessor = [*description["other_preprocessors"], description["preprocessor"]][position]
        members.append(documented_scores(rows, preprocessor, own))
    expected = np.mean(members, axis=0)

    model = load_model(folder)
    np.testing.assert_allclose(model.decision_function(rows), expected, atol=1e-5)
    np.testing.assert_array_equal(model.predict(rows), expected > description["threshold"])


def test_a_rows_score_depends_neither_on_other_rows_nor_on_column_order(folder):
    model, rows = load_model(folder), payments(300, 30, seed=1)
    together = model.decision_function(rows)
    shuffled = rows.iloc[::-1, ::-1].assign(extra="x")
    np.testing.assert_array_equal(model.decision_function(shuffled), together[::-1])
    for row in range(20):
        assert model.decision_function(rows.iloc[[row]]) == together[row]


def test_unseen_levels_gaps_and_huge_values_get_finite_scores(folder):
    rows = payments(50, 5).assign(country="Atlantis", distance=np.nan, amount=1e300)
    with pytest.warns(UserWarning, match="training never saw, such as 'Atlantis'"):
        assert np.isfinite(load_model(folder).decision_function(rows)).all()


def test_an_array_must_hold_the_training_columns(folder):
    model, rows = load_model(folder), payments(50, 5)
    np.testing.assert_array_equal(model.predict(rows.to_numpy()[:, :4]), model.predict(rows))
    with pytest.raises(InputError, match=r"has 3 column.* 4 are needed"):
        model.predict(rows.to_numpy()[:, :3])
    with pytest.raises(InputError, match="one column more than the model needs"):
        model.predict(rows.to_numpy()[:, [0, 0, 1, 2, 3]])


def test_a_missing_column_is_named(folder):
    with pytest.raises(InputError, match=r"lacks .* 'age'"):
        load_model(folder).predict(payments().drop(columns="age"))


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        (
            "model.json",
            lambda b: b.replace(b'"format_version": 2', b'"format_version": 3'),
            "Upgrade",
        ),
        ("model.json", lambda b: b[:100], "damaged"),
        ("model.json", lambda b: b.replace(b'"DE",', b""), "damaged"),
        ("weights.safetensors", lambda b: b[:-9], "damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(folder, file, damage, message):
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(InputError, match=message):
        load_model(folder)


def test_the_jobs_folder_gets_a_hint(small_output):
    with pytest.raises(InputError, match=r"Try .*models/cslr"):
        load_model(small_output)
