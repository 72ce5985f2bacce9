import json
import subprocess
import sys

import pytest

from rolltune.roll import InputError
from rolltune.tuners.report import sentences
from rolltune.tuners.results import Result
from rolltune.tuners.spec import Spec
from support.jobs import finish
from support.tables import prepared


def lr(domain):
    return {"space": {"roll": {"lr": domain}}}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"trails": 3}, "^Unknown key 'trails'. Did you mean 'trials'"),
        ({"objective": {"fdr": 0.1}}, "^objective: Unknown key 'fdr'. Did you mean 'fpr'"),
        ({"objective": {"fpr": 0}}, "^objective.fpr: Must be between 0 and 1"),
        ({"objective": {"fpr": 5}}, "For 5%, give 0.05"),
        ({"objective": {"fpr": float("nan")}}, "^objective.fpr: .*finite"),
        ({"objective": {"fpr": 0.1, "tpr": 0.9}}, "fpr or tpr, not both"),
        ({"objective": {"metric": "pauc", "tpr": 0.9}}, "pauc goes with fpr"),
        ({"objective": {"metric": "f1"}}, "Unknown metric 'f1'"),
        ({"methods": ["rol"]}, "^methods.0: Unknown method 'rol'. Did you mean 'roll'"),
        ({"methods": []}, "^methods: .*at least 1"),
        ({"searcher": "grid"}, "Unknown searcher 'grid'. Choose from 'dfo-tr'"),
        ({"trials": 0}, "^trials: .*1, not 0"),
        ({"label_noise": {"rate": 0.1}}, "^label_noise.kind: This is required"),
        ({"label_noise": {"kind": "symmetric", "rate": 0.5}}, "^label_noise.rate: .*less than 0.5"),
        ({"label_noise": {"kind": "instance", "rate": 0, "negative_rate": 0}}, "kind asymmetric"),
        ({"decimal": ";"}, "^decimal: "),
        ({"methods": ["roll", "roll-blend"]}, "^methods: roll-blend combines the job's other"),
        ({"prevalence": 2}, "For 2%, give 0.02"),
        ({"space": {"forward": {"positive_flips": 0.6}}}, "0 or numbers between 0 and 0.5"),
        ({"space": {"cslr": {"lr": 1}}}, "^space.cslr: Unknown parameter 'lr'"),
        ({"space": {"roll": {"kernel": "box"}}}, "^space.roll.kernel: Unknown value 'box'"),
        ({"space": {"roll": {"train_fpr": {"choices": [0.1, 1]}}}}, "between 0 and 1, not 1"),
        (lr({"low": 2, "high": 1}), r"^space.roll.lr: low \(2\) is above high \(1\)"),
        (lr({"low": 0, "high": 1, "log": True}), "^space.roll.lr: A log range needs low above 0"),
        (lr({"low": 1}), "^space.roll.lr.high: This is required"),
        (lr({"choices": []}), "^space.roll.lr.choices: "),
        (lr("fast"), "^space.roll.lr: Values must be numbers"),
    ],
)
def test_a_bad_spec_is_refused_with_the_field_and_the_cause(given, message):
    with pytest.raises(InputError, match=message):
        Spec.parse({"label": "y"} | given)


@pytest.mark.parametrize(
    ("given", "filled"),
    [
        ({}, ("tpr_at_fpr", 0.01, None)),
        ({"tpr": 0.8}, ("fpr_at_tpr", None, 0.8)),
        ({"metric": "fpr_at_tpr"}, ("fpr_at_tpr", None, 0.9)),
        ({"metric": "auc"}, ("auc", 0.01, None)),
    ],
)
def test_the_objective_fills_in_what_follows_from_the_rest(given, filled):
    objective = Spec.parse({"label": "y", "objective": given}).objective
    assert (objective.metric, objective.fpr, objective.tpr) == filled


def test_a_stored_spec_has_every_default_and_can_be_submitted_again():
    stored = json.loads(prepared(label=5, space={"cslr": {"l2": 0.1}}).spec.model_dump_json())
    assert (stored["label"], stored["positive"]) == ("fraud", "yes")
    assert stored["space"]["cslr"]["l2"] == 0.1 and stored["space"]["cslr"]["c_pos"]["log"]
    assert json.loads(prepared(**stored).spec.model_dump_json()) == stored


def test_neither_the_command_line_nor_the_api_imports_a_heavy_library():
    code = "import sys, rolltune.service.cli.main, rolltune.service.api.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "rolltune.tuners.spec" in loaded
    assert not {"torch", "ray", "mlflow", "optuna", "nevergrad"} & set(loaded)


def test_a_stored_result_opens_though_its_spec_could_not_be_run_today():
    stored = finish(prepared(methods=["bce-linear", "cslr"], trials=1)).model_dump_json()
    stored = stored.replace("bce-linear", "retired").replace('"c_neg":1.0', '"c_neg":-1.0')
    result = Result.model_validate_json(stored.replace("dfo-tr", "retired-searcher"))
    assert result.spec.domains("cslr")["c_neg"] == -1 and "lr" in result.spec.domains("retired")
    assert "retired" in sentences.finding(result)
    with pytest.raises(InputError, match="Unknown method 'retired'"):
        Spec.parse(result.spec.model_dump())
