"""Pickling for workers that have the same packages, but not the user's own files."""

import io
import sys
import sysconfig
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

_INSTALLED_ANYWHERE = ("torch.", "rolltune", "__main__")


def dumps_with_local_code(value: Any) -> bytes:
    """Pickle a value, including the code of every local module that it refers to."""
    pickler = _Pickler(file := io.BytesIO())
    try:
        pickler.dump(value)
    finally:
        for module in pickler.registered:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []

    def reducer_override(self, value: Any) -> Any:
        is_code = isinstance(value, type | FunctionType)
        home = sys.modules.get(value.__module__) if is_code else value
        if isinstance(home, ModuleType) and _is_local(home):
            cloudpickle.register_pickle_by_value(home)
            self.registered.append(home)
        return super().reducer_override(value)


def _is_local(module: ModuleType) -> bool:
    file, name = getattr(module, "__file__", None) or "", module.__name__
    is_installed = file.startswith(sysconfig.get_path("stdlib")) or "-packages" in file
    return (
        file.endswith(".py")
        and not (is_installed or name.startswith(_INSTALLED_ANYWHERE))
        and name not in cloudpickle.list_registry_pickle_by_value()
    )
