"""The groups in which the tests are dealt to the test processes, and the groups' order.

Servers cost CPU even when idle, so the order keeps few of them alive at a time.
"""

import math

import pytest

from support.system_tests import is_system

# Each of these files starts dozens of processes, so they never run side by side.
_DEPLOYMENTS = {"test_cluster", "test_compose"}
# The shared server is last, since it runs until its test process ends.
_LONG = [
    "test_serve",
    "test_cli",
    "test_home",
    "test_tune_on_ray",
    "test_autoscaler",
    "test_demo",
    "server",
]


def arrange(items):
    """First the deployments, beside the groups with no system test, and then the long groups.

    The short system groups come last, so that the processes end together.
    """
    system = {_group(item) for item in items if is_system(item)}
    plain = dict.fromkeys(group for group in map(_group, items) if group not in system)
    places = {group: place for place, group in enumerate(["deployments", *plain, *_LONG])}
    items.sort(key=lambda item: places.get(_group(item), math.inf))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group(item)))


def _group(item):
    """One process runs a whole file, or all that need the shared server, so each starts once."""
    if "server" in item.fixturenames:
        return "server"
    return "deployments" if item.path.stem in _DEPLOYMENTS else item.path.stem
