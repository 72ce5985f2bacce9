import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics import roc_auc_score

from rolltune.roll.data.columns.inference import understand
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.columns.texts import BUCKETS, Corpus
from rolltune.roll.data.encoding.derived import Cross, inner_parts
from rolltune.roll.data.encoding.encoder import Encoder
from rolltune.roll.data.encoding.formulas import Formula
from rolltune.roll.data.tables.frames import table_from_data
from support.tables import notes


def understood(kinds=None, **columns):
    return understand(table_from_data(pd.DataFrame(columns), "t"), columns, kinds or {})


def rows_of(positive, groups=None, times=None, **columns):
    features = understood(**columns).features
    return Rows(features, positive, np.arange(len(positive)), groups, None, times)


def codes(numbers):
    return [f"c{number}" for number in numbers]


def formulas(rows):
    derived = Encoder(rows).encoded("generated")[0].derived
    return [(d.operation, set(d.columns), d.within) for d in derived if d.kind == "formula"]


def test_prose_is_text_and_codes_are_not():
    rng = np.random.default_rng(0)
    sentences = notes(rng, np.zeros(600, bool))
    found = understood(
        note=sentences,
        repeated=sentences[:150] * 4,
        address=["https://" + text.replace(" ", ".", 1).replace(" ", "/") for text in sentences],
        chinese=["".join(map(chr, rng.integers(0x4E00, 0x4F00, 9))) for _ in range(600)],
        answer=sentences[:6] * 100,
        order=[f"ORD-EU-{n}" for n in range(600)],
        token=[rng.bytes(12).hex("-", 2) for _ in range(600)],
        shop=codes(rng.integers(0, 450, 600)),
    )
    assert {c.name: (c.kind, c.optional) for c in found.schema.columns} == {
        **dict.fromkeys(["note", "address", "chinese"], ("text", True)),
        "repeated": ("text", False),
        "answer": ("categorical", False),
        "shop": ("categorical", True),
    }
    assert set(found.left_out) == {"order", "token"}
    assert list(understood({"order": "text"}, order=codes(range(99))).features.texts) == ["order"]


def test_character_ngrams_are_those_of_scikit_learn():
    texts = ["", "A cat, a CAT", "x", *notes(np.random.default_rng(0), np.zeros(20, bool))]
    settings = {"n_features": BUCKETS // 2, "binary": True}
    expected = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 4), **settings).transform(
        texts
    )
    assert abs(Corpus(pd.Index(texts)).ngrams[:, BUCKETS // 2 :] - expected).max() < 1e-6


def test_no_derived_feature_shows_a_row_its_own_label():
    rng = np.random.default_rng(0)
    positive = rng.random(3000) < 0.2
    shop, card = map(codes, rng.integers(0, 1200, (2, 3000)))
    rows = rows_of(positive, shop=shop, card=card, note=notes(rng, np.zeros(3000, bool)))
    preprocessor, features = Encoder(rows).encoded("codes")
    assert {"cross", "level score", "text score"} <= {d.kind for d in preprocessor.derived}
    assert max(abs(roc_auc_score(positive, column) - 0.5) for column in features.T) < 0.05
    in_sample = preprocessor.transform(rows.features)
    assert max(roc_auc_score(positive, column) for column in in_sample.T) > 0.9


def test_a_row_learns_nothing_from_its_group_or_from_later_rows():
    rng = np.random.default_rng(0)
    groups, times = rng.integers(0, 90, 500), rng.integers(0, 40, 500).astype(float)
    positive, x = rng.random(500) < 0.3, rng.random(500)
    by_group = inner_parts(rows_of(positive, groups, x=x))
    by_time = inner_parts(rows_of(positive, None, times, x=x))
    for parts in (by_group, by_time):
        assert sorted(np.concatenate([new for _, new in parts])) == list(range(500))
    assert not any(np.isin(groups[new], groups[known]).any() for known, new in by_group)
    assert all(times[known].max() < times[new].min() for known, new in by_time[1:])
    assert not len(by_time[0][0])


def test_crosses_and_deviations_agree_with_pandas():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {n: codes(rng.integers(0, 12, 900)) for n in "ab"} | {"x": rng.random(900)}
    )
    frame["y"] = positive = rng.random(900) < 0.3
    features = rows_of(positive, **frame[["a", "b", "x"]]).features

    def in_sample(feature):
        inputs = feature.inputs(features)
        return feature.learnt(inputs, positive).values(inputs)

    cells = frame.groupby(["a", "b"])["y"].transform
    rates = (cells("sum") + positive.mean()) / (cells("size") + 1) - positive.mean()
    np.testing.assert_allclose(in_sample(Cross(columns=["a", "b"])), rates, atol=1e-6)
    usual = frame["a"].map(frame[~positive].groupby("a")["x"].median())
    deviation = Formula(operation="value", columns=["x"], sizes=[1], within="a")
    np.testing.assert_allclose(in_sample(deviation), frame["x"] - usual, atol=1e-6)


def test_the_formula_behind_the_label_is_found_among_other_columns():
    rng = np.random.default_rng(0)
    noise = {f"x{n}": column for n, column in enumerate(rng.lognormal(size=(5, 4000)))}
    product, quantity = rng.integers(0, 150, 4000), rng.lognormal(3, 1.5, 4000)
    positive = rng.random(4000) < 0.05
    price = rng.lognormal(0, 1.5, 150)[product] * rng.lognormal(0.8 * positive, 0.1)
    sales = {"product": codes(product), "quantity": quantity, "amount": quantity * price}
    assert formulas(rows_of(positive, **noise, **sales))[0] == (
        "ratio",
        {"amount", "quantity"},
        "product",
    )
    joined = pd.Timestamp("2024") + pd.to_timedelta(rng.integers(0, 900, 4000), "D")
    bought = joined + pd.to_timedelta(np.where(positive, 1, rng.integers(1, 30, 4000)), "D")
    dated = rows_of(positive, **noise, joined=joined, bought=bought)
    assert formulas(dated)[0] == ("difference", {"joined", "bought"}, None)
    assert formulas(rows_of(positive, **noise)) == []


@pytest.mark.parametrize("levels", [200, 20_000])
def test_the_width_does_not_grow_with_the_levels(levels):
    rng = np.random.default_rng(0)
    shop = codes(rng.permutation(40_000) % levels)
    encoder = Encoder(rows_of(rng.random(40_000) < 0.1, shop=shop))
    assert [encoder.encoded(view)[1].shape[1] for view in ("additive", "codes")] == [12, 2]
