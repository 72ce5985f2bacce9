import os
from contextlib import closing
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolltune.service.queue.pools import Pools
from rolltune.service.settings import Settings
from rolltune.tuners.executors import open_executor
from rolltune.tuners.executors.ray.autoscaler import doubling_parts
from rolltune.tuners.executors.ray.cluster import RayCluster
from rolltune.tuners.executors.ray.shares import Claim, Node, lacking_workers
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Resources
from rolltune.tuners.worker.tasks import Fitted
from support.autoscaling_head import autoscaling_head
from support.gate import with_constants
from support.product import wait_for
from support.tables import prepared


def test_the_drivers_needs_add_up_and_the_replicas_queue_counts_once():
    queue = ((1, 0), 10), ((1, 0.5), 3)
    claims = [Claim(1, 0, needed=5, backlog=queue), Claim(1, 0, needed=4, backlog=queue)]
    assert lacking_workers([], claims) == {(1, 0): 19, (1, 0.5): 3}
    assert lacking_workers([Node("n", "", 8, 0)], claims) == {(1, 0): 11, (1, 0.5): 3}
    assert lacking_workers([Node("n", "", 22, 2)], claims) == {}


@given(st.integers(0, 300), st.integers(0, 300))
def test_whole_groups_taken_largest_first_fill_any_limit(count, limit):
    granted = 0
    for part in sorted(doubling_parts(count), reverse=True):
        granted += part * (granted + part <= limit)
    assert granted == min(count, limit)


@pytest.mark.system
def test_a_cluster_grows_from_no_workers_for_a_queue_and_for_a_job_and_shrinks_again(
    tmp_path_factory, caplog
):
    kinds = {"cpu": ({"CPU": 2}, 1), "gpu": ({"CPU": 1, "GPU": 1}, 1)}
    folder = tmp_path_factory.mktemp("p")
    # It is past the cluster's limits, and one size fits no kind of node.
    backlog = {Resources(): 5000, Resources(gpus=0.5): 1, Resources(cpus=64): 1}

    hasty = with_constants({"rolltune.tuners.executors.ray.feed": {"_KEEP_S": 1, "_LINGER_S": 0.5}})

    def sizes(view):
        return view and sorted((node.cpus, node.gpus) for node in view.nodes)

    def sizes_after_a_step():
        pools.refresh_view()
        pools.reconcile([], backlog)
        return sizes(pools.view)

    with (
        autoscaling_head(kinds) as joining,
        patch.dict(os.environ, joining | hasty),
        RayCluster() as onlooker,
    ):
        with closing(Pools(Settings(home=folder), folder)) as pools:
            wait_for(lambda: sizes_after_a_step() == [(1, 1), (2, 0)], 240)
            assert pools.view.can_grow
        # Closing has killed the driver, so it could withdraw nothing itself.
        wait_for(lambda: sizes(onlooker.view()) == [])

        scheduler = Scheduler(prepared(methods=["cslr"], trials=1).problem)
        with open_executor("ray", Resources()) as execute:
            execute(scheduler)
            assert sizes(onlooker.view()) == [(2, 0)]
            wait_for(lambda: sizes(onlooker.view()) == [])
    assert isinstance(scheduler.delivered.searches["cslr"].ending, Fitted)
    assert "has no worker node. Ray's autoscaler is asked for one." in caplog.text
