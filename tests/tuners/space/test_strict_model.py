import math
from copy import deepcopy

import pytest

from rolltune.roll import InputError
from rolltune.service.cli.spec_file import build_spec
from rolltune.tuners.spec import Spec
from rolltune.tuners.spec.study import StudySpec

JOB = {
    "label": "y",
    "ignore": ["id"],
    "kinds": {"shop": "categorical"},
    "time_limit_s": 5,
    "space": {"cslr": {"c_pos": {"choices": [1, 2]}, "l2": {"low": 1, "high": 2}, "c_neg": 1}},
    "start": {"cslr": [{"l2": 1}]},
}
STUDY = {
    "space": {"x": {"low": 0, "high": 4, "step": 1}, "kind": {"choices": ["a", 2]}, "k": 3},
    "start": [{"x": 1, "kind": 2}],
}
ENDLESS = []
ENDLESS.append(ENDLESS)


def with_each_part_replaced(given, value):
    for key in given if isinstance(given, dict) else range(len(given)):
        inner = isinstance(given[key], dict | list)
        for part in [value, *(with_each_part_replaced(given[key], value) if inner else ())]:
            (changed := deepcopy(given))[key] = part
            yield changed


@pytest.mark.parametrize(
    "value",
    [10**400, -(16**9000), "a\0", b"\0", "\ud800", "t" * 100_001, ENDLESS, {"\0": 1}],
    ids=["huge", "unprintable", "NUL", "bytes", "surrogate", "long", "endless", "key"],
)
@pytest.mark.parametrize(("model", "given"), [(Spec, JOB), (StudySpec, STUDY)])
def test_a_value_that_cannot_be_stored_is_refused_in_any_field(model, given, value):
    for changed in with_each_part_replaced(model.parse(given).model_dump(), value):
        with pytest.raises(InputError, match=r"^\w+[^:]*: (This|A key) "):
            model.parse(changed)


@pytest.mark.parametrize("value", [math.nan, math.inf, 1e308, 10**308, 5e-324])
@pytest.mark.parametrize(("model", "given"), [(Spec, JOB), (StudySpec, STUDY)])
def test_an_extreme_number_is_refused_or_survives_being_stored(model, given, value):
    for changed in with_each_part_replaced(model.parse(given).model_dump(), value):
        try:
            spec = model.parse(changed)
        except InputError:
            continue
        assert model.model_validate_json(spec.model_dump_json()) == spec


def test_a_long_list_of_faults_gives_one_and_a_longer_one_is_not_read():
    with pytest.raises(InputError, match=r"^methods.0: Unknown method 'rol'[^\n]*$"):
        Spec.parse({"label": "y", "methods": ["rol"] * 1000})
    with pytest.raises(InputError, match=r"^methods: There are more than 300,000 values"):
        Spec.parse({"label": "y", "methods": ["rol"] * 300_001})


def test_a_stored_spec_is_not_held_to_the_limits():
    assert len(Spec.stored({"label": "y", "ignore": ["a"] * 300_001}).ignore) == 300_001


@pytest.mark.parametrize(
    ("name", "ignore", "message"),
    [
        ("spec.json", "[" * 5000 + "]" * 5000, "nested more than 32"),
        ("spec.yaml", "&a [*a]", "nested more than 32"),
        ("spec.yaml", "[0x" + "f" * 5000 + "]", "a number beyond"),
        (
            "spec.yaml",
            "[&0 [x]" + "".join(f", &{n + 1} [{f'*{n}, ' * 99}]" for n in range(9)) + "]",
            "more than 300,000 values",
        ),
    ],
    ids=["deep", "endless", "huge", "aliases"],
)
def test_a_spec_file_is_held_to_them(tmp_path, name, ignore, message):
    (file := tmp_path / name).write_text(f'{{"label": "y", "ignore": {ignore}}}')
    with pytest.raises(InputError, match=message):
        build_spec(file, {}, {})
