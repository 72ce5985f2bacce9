import gc
import weakref

import pytest

from rolltune.roll.data.encoding.encoder import Encoder
from rolltune.tuners.methods.portfolio import method_named
from rolltune.tuners.worker.folds import Folds
from support.tables import prepared


@pytest.mark.parametrize(
    ("methods", "trained"),
    [
        (["cslr"], ["cslr"]),
        (["cslr", "roll"], ["cslr", "roll"]),
        (["cslr", "roll", "trees"], ["roll", "cslr", "trees"]),
        (["cslr", "ensemble"], ["cslr", "boosted-trees", "splines"]),
    ],
)
def test_a_folds_encoder_is_made_once_and_freed_after_the_last_view(monkeypatch, methods, trained):
    made = []

    def noted(rows):
        made.append(weakref.ref(encoder := Encoder(rows)))
        return encoder

    folds = Folds(prepared(methods=methods).problem)
    monkeypatch.setattr("rolltune.tuners.worker.folds.Encoder", noted)
    for name in trained:
        folds.seen_by(method_named(name)).validation(0)
    gc.collect()
    assert [encoder() for encoder in made] == [None]
