"""Folders that take seconds to make, and that a run's test processes therefore share."""

import os
import shutil

from filelock import FileLock


def made_once(tmp_path_factory, name, fill):
    """The folder `name`. The first test process that asks for it calls `fill(folder)`."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / name
    with FileLock(folder.with_suffix(".lock")):
        if not (done := folder.with_suffix(".done")).exists():
            # Another process may have failed halfway.
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            done.touch()
    return folder
