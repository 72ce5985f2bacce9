"""The `rolltune/__init__.py` of a logged model's code, beside `package.zip`.

MLflow puts that code first on `sys.path`. It is only the part that predicts, so it must not hide
an installed rolltune from the rest of the program.
"""

import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

if __name__ == "rolltune":
    # The installed one is a namespace package, so only a model's copy has this file.
    others = [entry for entry in sys.path if not Path(entry, __name__, "__init__.py").exists()]
    installed, package = PathFinder.find_spec(__name__, others), sys.modules[__name__]
    package.__path__ = list(installed.submodule_search_locations or ()) if installed else []
    if find_spec("rolltune.service") is None:
        package.__path__ = [str(Path(__file__).with_name("package.zip"))]
