"""The marker `system`, which `make check` leaves out.

A system test starts Ray, a server, MLflow's processes, PostgreSQL or a browser, or installs a
package. It gets the marker from its fixtures, or else states it. A test without the marker fails
if it starts one of those.
"""

import re
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

_FIXTURES = {"browser", "demo", "guarded", "local_run", "server", "site", "source", "team"}
_FIXTURES |= {"upgraded"}
_PROGRAMS = re.compile(
    r"ray\.node|gcs_server|raylet|tracking\.(mirror|ui)|/(ray|mlflow|initdb) |playwright/driver"
    r"|pip install|-m build|unshare "
)


def mark_if_system(item):
    if _FIXTURES & set(item.fixturenames):
        item.add_marker("system")


def is_system(item):
    return item.get_closest_marker("system") is not None


@contextmanager
def refusing_system_programs():
    """Fail if this process starts such a program, or a rolltune command does."""
    start, homes = subprocess.Popen.__init__, set()

    def checked(process, args, *others, **options):
        line = " ".join(map(str, args)) if isinstance(args, list | tuple) else str(args)
        if _PROGRAMS.search(line):
            _fail(line)
        if home := (options.get("env") or {}).get("ROLLTUNE_HOME"):
            homes.add(Path(home))
        start(process, args, *others, **options)

    with patch.object(subprocess.Popen, "__init__", checked):
        yield
    # Unless they refuse their input, `tune`, `serve`, `dashboard` and `demo` all start the mirror.
    for home in homes:
        if (home / "logs" / "mirror.log").exists():
            _fail(f"MLflow's processes, as a command did in {home}")


def _fail(what):
    pytest.fail(f"Only a test with @pytest.mark.system may start {what}", pytrace=False)
