"""The groups in which the tests are dealt to the test processes, and the groups' order."""

import pytest

from support.system_tests import is_system

_LONGEST = ["test_cluster", "test_compose", "test_serve", "test_cli", "test_home"]


def arrange(items):
    """Put the long groups first, so that the processes end together, on short ones."""
    with_system_tests = dict.fromkeys(_group(item) for item in items if is_system(item))
    # The shared server runs until its process ends, and costs CPU even when idle.
    first = [*_LONGEST, *(group for group in with_system_tests if group != "server"), "server"]
    items.sort(key=lambda item: first.index(g) if (g := _group(item)) in first else len(first))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group(item)))


def _group(item):
    """One process runs a whole file, or all that need the shared server, so each starts once."""
    return "server" if "server" in item.fixturenames else item.path.stem
