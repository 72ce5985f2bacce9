import json
import pickle
import sys
import sysconfig
from importlib import import_module
from types import ModuleType

import numpy as np
import pytest

from rolltune.roll.errors import suggest
from rolltune.roll.scorers.local_code import dumps_with_local_code


@pytest.mark.parametrize(
    ("folder", "helper"),
    [
        ("code", "rolltune_extras"),
        ("code", "__main__extras"),
        ("code", "plain_folder.inner.extras"),
        ("my-packages", "extras"),
        ("site-packages-notes", "extras"),
    ],
)
def test_a_module_is_sent_whatever_its_name_or_folder_resembles(
    tmp_path, monkeypatch, folder, helper
):
    file = tmp_path / folder / f"{helper.replace('.', '/')}.py"
    file.parent.mkdir(parents=True)
    file.write_text("def twice(x):\n    return 2 * x")
    net = f"import {helper}\ndef net(x):\n    return {helper}.twice(x) + 1"
    (tmp_path / folder / "rolltunes_net.py").write_text(net)
    before = set(sys.modules)
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path / folder)
        pickled = dumps_with_local_code(import_module("rolltunes_net").net)
    for name in set(sys.modules) - before:
        del sys.modules[name]
    assert pickle.loads(pickled)(3) == 7


@pytest.mark.parametrize("installed", [json.dumps, np.polynomial.Polynomial, suggest])
def test_installed_code_is_only_named(installed):
    assert len(dumps_with_local_code(installed)) < 100


def test_a_folder_whose_name_begins_as_the_standard_librarys_is_the_users(monkeypatch):
    (module := ModuleType("mine")).__file__ = f"{sysconfig.get_path('stdlib')}-mine/mine.py"
    module.answer = 42
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "mine", module)
        pickled = dumps_with_local_code(module)
    assert pickle.loads(pickled).answer == 42
