"""An exported file is run on real rows, and compared with `Model.decision_function`."""

import subprocess
import sys
from dataclasses import replace

import lightgbm
import numpy as np
import onnx
import pandas as pd
import pytest

from rolltune.roll import InputError, RolltuneError, load_model
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.schema import ColumnFormat, Schema
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.data.readers import read_table
from rolltune.roll.model.bag import Bag
from rolltune.roll.model.export import scorers
from rolltune.roll.model.export.check import session_of
from rolltune.roll.model.predictor import EncodedPredictor, Valuation
from rolltune.roll.model.valued import Valued
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.scorers.deep import DeepPack, Ramps, blank_deep
from rolltune.roll.scorers.trees import TreePack
from support.models import every_kind_of_column, mixed_models
from support.tables import CHECKOUT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RELEASE = CHECKOUT / "tests" / "releases" / "0.1.0"


def inputs_of(frame):
    """As the manual says: doubles, strings, and seconds since 1970."""

    def cells(column):
        if column.dtype.kind == "M":
            return (column - pd.Timestamp(0)).dt.total_seconds().to_numpy()
        return column.to_numpy(float) if column.dtype.kind in "bif" else column.to_numpy(object)

    return {name: cells(column)[:, None] for name, column in frame.items()}


@pytest.fixture
def agree(tmp_path):
    def check(model, rows):
        session = session_of(model.export(tmp_path / "model.onnx").read_bytes())
        scores, flags = session.run(["score", "prediction"], inputs_of(rows[model.inputs.names]))
        expected = model.decision_function(rows)
        np.testing.assert_allclose(scores, expected, rtol=2e-7, atol=1e-6)
        assert flags.tolist() == model.flags(expected).tolist()
        return scores

    return check


def of_one_column(column, scorer_for):
    """A model of the column "x". `scorer_for` makes its scorer from the encoded rows."""
    features = Features(pd.DataFrame({"x": column}))
    preprocessor = Preprocessor.fit(features)
    kind = "numeric" if features.frame["x"].dtype == float else "categorical"
    predictor = EncodedPredictor(preprocessor, scorer_for(preprocessor.transform(features)))
    schema = Schema(columns=[ColumnFormat(name="x", kind=kind)])
    return replace(mixed_models()["cslr"], columns=["x"], inputs=schema, predictor=predictor)


def numbering(encoded):
    """A scorer that gives the number of the row's indicator, from 1."""
    linear = np.arange(1.0, 1 + encoded.shape[1])[None]
    return ScorerPack("linear", {"linear": linear, "bias": np.zeros(1)})


@pytest.mark.parametrize("method", ["cslr", "roll", "roll-trees", "ensemble"])
def test_every_encoding_and_derived_feature_agrees(agree, method):
    rows = every_kind_of_column(150, seed=2)
    rows.loc[:9, "at"], rows.loc[5:15, ["product", "note"]] = pd.NaT, ""
    rows.loc[20:29, "shop"], rows.loc[25:35, "quantity"] = "new", -3.0
    assert len(set(agree(mixed_models()[method], rows))) > 20


def test_the_models_under_test_have_every_kind_of_feature():
    used = [mixed_models()[method].predictor.preprocessor for method in ("roll", "roll-trees")]
    schema = Preprocessor.model_json_schema()["properties"]
    for part in ("columns", "derived"):
        kinds = {one.kind for preprocessor in used for one in getattr(preprocessor, part)}
        assert kinds == set(schema[part]["items"]["discriminator"]["mapping"])
    assert any(getattr(one, "within", None) for one in used[0].derived)


@pytest.mark.parametrize("method", ["roll-blend", "roll-trees"])
def test_a_model_of_the_first_release_agrees(agree, method):
    model = load_model(RELEASE / "outputs" / "dense" / "models" / method)
    frame = model.reader().read(read_table(RELEASE / "dense-new.csv")).frame
    agree(model, frame.astype(dict.fromkeys(frame.select_dtypes("category"), str)))


@pytest.mark.parametrize("method", ["roll", "trees"])
def test_a_model_of_sparse_columns_agrees(agree, method):
    model = load_model(RELEASE / "outputs" / "sparse" / "models" / method)
    matrix = model.reader().read(read_table(RELEASE / "sparse-new.svm")).sparse
    agree(model, pd.DataFrame(matrix.toarray(), columns=model.inputs.sparse))


def test_a_valued_model_agrees_even_on_the_row_that_set_its_threshold(agree):
    model, rows = mixed_models()["cslr"], every_kind_of_column(60, seed=3)
    knots = [[-2, 0, 0, 3], [-5, -1, 0, 2]]
    valuation = Valuation(column="amount", knots=knots, multiple=0.8, floor=0.5, fill=40)
    model = replace(model, predictor=Valued(model.predictor, valuation))
    agree(replace(model, threshold=model.decision_function(rows)[7]), rows)


def test_a_category_is_found_however_it_is_spelt(agree):
    levels = [
        "New York",
        "Köln",
        "ab",
        "AB",
        "0742",
        "1.5",
        "0",
        "true",
        "",
        "Nan",
        "it's",
        "STRASSE",
    ]
    cells = {
        " new  YORK\t": "New York",
        "\uff2eew\u00a0York": "New York",
        "KO\u0308LN": "Köln",
        "AB ": "AB",
        "Ab": None,
        "742": "0742",
        "742.0": "0742",
        "1.50": "1.5",
        "-0.0": "0",
        "TRUE": "true",
        "1": "true",
        **dict.fromkeys([" ", "N/A", "NULL", "nan", "NA", "None"], ""),
        "Nan": "Nan",
        "It\u2019s": "it's",
        "Straße": "STRASSE",
        **dict.fromkeys(["none", "Koln", "1e999", "9" * 500, "a\0b", "0:ab"]),
    }
    model = of_one_column(pd.Categorical(levels), numbering)
    scores = agree(model, pd.DataFrame({"x": list(cells)}))
    assert [[None, *levels][int(score)] for score in scores] == list(cells.values())


def test_text_of_any_script_and_length_agrees(agree):
    rows = every_kind_of_column(700)
    usual = rows["note"][0]
    texts = ["", " ", "n/a", "NA", "Nan", "12.0", "a", "_", "!", "a b", usual.upper() + "  REFUND!"]
    texts += [
        "Tiê\u0301ng Vie\u0323\u0302t",
        "払い戻しrefund ไทย",
        "ﬁne… “İß” 🙂",
        "x\0y",
        "ㅋㅠ 한글",
    ]
    texts += [f"{usual}\n" * 210 + "refund"]
    agree(mixed_models()["cslr"], rows[: len(texts)].assign(note=texts))


def test_neighbouring_floats_go_their_own_ways_at_a_split(agree):
    # Each threshold lies midway between two float32s, and as a float32 would be one of them.
    close = 1 + np.arange(8) * 2.0**-23
    values = np.concatenate([close, -close, np.zeros(1)]).repeat(2)

    def trees(encoded):
        settings = {"min_data_in_leaf": 1, "min_data_in_bin": 1, "verbosity": -1}
        data = lightgbm.Dataset(encoded, np.arange(len(values)) // 2, params=settings)
        return TreePack.from_texts([lightgbm.train(settings, data, 1).model_to_string()])

    assert len(set(agree(of_one_column(values, trees), pd.DataFrame({"x": values})))) > 12


def test_the_file_describes_itself_and_needs_nothing_of_ours(tmp_path):
    model, rows = mixed_models()["cslr"], every_kind_of_column(1)
    onnx.checker.check_model(file := onnx.load(model.export(tmp_path / "new" / "m.onnx")))
    metadata = {entry.key: entry.value for entry in file.metadata_props}
    assert (metadata["format_version"], float(metadata["threshold"])) == ("1", model.threshold)
    assert [output.name for output in file.graph.output] == ["score", "prediction"]
    cells = {n: v.tolist() for n, v in inputs_of(rows.drop(columns="fraud")).items()}
    assert [given.name for given in file.graph.input] == list(cells)
    script = (
        f"import onnxruntime as o; print(o.InferenceSession('m.onnx').run(None, {cells})[0][0])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "new")
    assert float(printed) == model.decision_function(rows)[0]


def test_a_file_that_differs_from_its_model_is_not_written(tmp_path, monkeypatch):
    (out := tmp_path / "m.onnx").write_text("earlier")
    monkeypatch.setitem(scorers._FORMULAS, "linear", lambda *a: scorers._linear(*a) + 2e-4)
    with pytest.raises(RolltuneError, match="differs from the model"):
        of_one_column(np.arange(9.0), numbering).export(out)
    assert list(tmp_path.iterdir()) == [out] and out.read_text() == "earlier"


def test_what_cannot_be_expressed_is_refused_by_name(tmp_path):
    model = of_one_column(np.arange(9.0), numbering)
    own = replace(model.predictor, scorer=ScorerPack("own", {}))
    score = Schema(columns=[ColumnFormat(name="score", kind="numeric")])
    wide = Schema(columns=[], sparse=[f"x{n}" for n in range(10_001)])
    for change, message in [
        (
            {"predictor": Bag([model.predictor, own])},
            "Member 2 of its bag: It uses your own scorer",
        ),
        ({"inputs": score}, "column 'score' has the name of .* Rename"),
        ({"inputs": wide}, "10,001 columns"),
    ]:
        with pytest.raises(InputError, match=message):
            replace(model, **change).export(tmp_path / "m.onnx")
    assert not list(tmp_path.iterdir())
    with pytest.raises(InputError, match="Cannot write"):
        model.export(tmp_path)


@pytest.mark.parametrize(
    "column", [[0.0, 1, 2, 9], [0.0, 1, 2, np.nan], pd.Categorical([*"abcb"])], ids=str
)
def test_a_deep_model_of_numbers_or_flags_or_both(column, agree):
    def random_deep(encoded):
        rng, ramps = np.random.default_rng(0), Ramps.fit(encoded)
        blank = blank_deep(ramps, 5, 0)
        return DeepPack.of(
            ramps, {n: rng.normal(size=w.shape).astype("f") for n, w in blank.items()}
        )

    scores = agree(of_one_column(column, random_deep), pd.DataFrame({"x": column}))
    assert len(np.unique(scores)) >= 3
