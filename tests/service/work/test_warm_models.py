import shutil
import weakref
from dataclasses import replace

import pytest

from rolltune.roll import InputError
from rolltune.roll.model.model_io import save_model
from rolltune.service.work.warm_models import LoadedModels


@pytest.fixture
def folders(small_output, tmp_path):
    return [shutil.copytree(small_output / "models" / "cslr", tmp_path / name) for name in "abc"]


def test_a_model_is_loaded_once_and_again_when_its_files_change(folders):
    models, folder = LoadedModels(), folders[0]
    first = models.get(folder)
    assert first is models.get(folder)
    save_model(replace(first, threshold=123.0), folder)
    assert models.get(folder).threshold == 123


def test_a_deleted_model_is_never_given_and_is_freed(folders):
    models = LoadedModels()
    asked, idle, kept = (weakref.ref(models.get(folder)) for folder in folders)
    for folder in folders[:2]:
        shutil.rmtree(folder)
    with pytest.raises(InputError, match="not a model's folder"):
        models.get(folders[0])
    models.tidy()
    assert asked() is None and idle() is None and kept() is not None


def test_the_least_recently_used_model_makes_room(folders):
    size = sum(file.stat().st_size for file in folders[0].iterdir())
    models = LoadedModels(most_bytes=2 * size)
    a, b, _, c = (weakref.ref(models.get(folders[n])) for n in (0, 1, 0, 2))
    assert [model() is not None for model in (a, b, c)] == [True, False, True]
    small = LoadedModels(most_bytes=size - 1)
    assert small.get(folders[0]) is not small.get(folders[0])
