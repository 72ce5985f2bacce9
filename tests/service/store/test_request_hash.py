"""Whether a request is known again, after a later version has added keys to the spec."""

from hashlib import sha256

import pytest
from sqlalchemy import update

from rolltune.service.settings import Settings
from rolltune.service.store.database import connect
from rolltune.service.store.request_hash import known_hashes, request_hash
from rolltune.service.store.schema import StudyRow
from rolltune.service.store.stores import open_stores
from rolltune.tuners.spec import Spec, Split
from rolltune.tuners.spec.study import StudySpec

REQUEST = {"label": "y", "split": {"folds": 4}, "kinds": {"a": "numeric", "b": "datetime"}}
# What version 0.1.0 hashed for that request.
FIRST = (
    '{"sheet":null,"header":null,"decimal":null,"date_order":null,"format_version":1,"name":null,'
    '"dataset":null,"test_dataset":null,"test_sheet":null,"label":"y","positive":null,'
    '"ignore":[],"kinds":{"a":"numeric","b":"datetime"},"split":{"test_fraction":0.2,'
    '"calibration_fraction":0.2,"folds":4,"group":null,"time":null},'
    '"objective":{"metric":"tpr_at_fpr","fpr":0.01,"tpr":null},"methods":["roll","roll-linear",'
    '"cslr"],"searcher":"dfo-tr","trials":48,"space":{},"start":{},"start_from":null,'
    '"threshold":{"confidence":0.95,"require_guarantee":false},"baseline_score":null,'
    '"prevalence":null,"by":null,"label_noise":null,"early_stopping":false,"seed":0,'
    '"time_limit_s":null,"resources":{"cpus":1,"gpus":0.0},"register_as":null,"priority":0}'
)


class LaterSplit(Split):
    outer_folds: int | None = None


class LaterSpec(Spec):
    weight: str | None = None
    split: LaterSplit = LaterSplit()


def test_new_keys_change_no_hash():
    today, later = Spec.parse(REQUEST), LaterSpec.parse(REQUEST)
    assert known_hashes(later) == [request_hash(today), sha256(FIRST.encode()).hexdigest()]


@pytest.mark.parametrize(
    "change", [{"weight": "w"}, {"split": {"folds": 4, "outer_folds": 2}}, {"seed": 1}], ids=str
)
def test_a_request_that_sets_another_key_is_another_request(change):
    changed = LaterSpec.parse(REQUEST | change)
    assert not set(known_hashes(changed)) & set(known_hashes(Spec.parse(REQUEST)))


def test_the_order_of_keys_and_a_default_that_is_spelt_out_do_not_matter():
    same = {"trials": 48, "kinds": {"b": "datetime", "a": "numeric"}, "objective": {"fpr": 0.01}}
    assert request_hash(Spec.parse(REQUEST | same)) == request_hash(Spec.parse(REQUEST))


def test_a_study_that_was_stored_without_a_newer_key_is_known_again(home):
    given, stores = {"space": {"x": {"low": 0, "high": 1}}}, open_stores(Settings(home=home))
    study_id = stores.studies.add(StudySpec.parse(given), "key")
    with connect(stores.settings).begin() as session:
        session.execute(update(StudyRow).values(spec=given))
    assert stores.studies.add(StudySpec.parse(given), "key") == study_id


def test_a_request_for_best_is_known_again_though_best_has_changed():
    then = FIRST.replace('"cslr"]', '"roll-trees","roll-blend","cslr","trees"]')
    now = Spec.parse(REQUEST | {"methods": ["best"]})
    assert now.trials == 12 and sha256(then.encode()).hexdigest() in known_hashes(now)
    assert Spec.parse(REQUEST | {"methods": ["best"], "trials": 48}).trials == 48


def test_a_width_is_usual_only_if_it_is_the_methods_own():
    usual, narrow = (
        request_hash(Spec.parse(REQUEST | {"methods": ["bce-deep"], "space": {"bce-deep": given}}))
        for given in ({"width": 256, "lr": 0.001}, {"width": 32, "lr": 0.001})
    )
    plain = Spec.parse(REQUEST | {"methods": ["bce-deep"], "space": {"bce-deep": {"lr": 0.001}}})
    assert narrow != usual == request_hash(plain)
