"""Fair shares: of a cluster among drivers, and of a driver's workers among jobs."""

from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolltune.tuners.executors.ray import fair_queue
from rolltune.tuners.executors.ray.fair_queue import FairQueue
from rolltune.tuners.executors.ray.messages import Waiting
from rolltune.tuners.executors.ray.shares import Claim, Node, Owner, claimants_parts, fair_shares
from rolltune.tuners.worker.tasks import Failure


def nodes(*sizes):
    return [Node(f"n{number}", "", *size) for number, size in enumerate(sizes)]


@pytest.mark.parametrize(
    ("sizes", "claims", "expected"),
    [
        ([(8, 0)], [Claim(1, 0, wanted=99), Claim(1, 0, weight=3, wanted=99)], [2, 6]),
        ([(8, 0)], [Claim(1, 0, wanted=99), Claim(1, 0, wanted=1)], [7, 1]),
        ([(2, 0)], [Claim(1, 0, kept=2), Claim(2, 0, wanted=1)], [0, 1]),
        ([(64, 0)], [Claim(8, 0, wanted=99), Claim(1, 0, wanted=99)], [4, 32]),
        ([(3, 0), (3, 0)], [Claim(2, 0, wanted=9)], [2]),
        ([(16, 2)], [Claim(1, 0.25, wanted=99)], [8]),
        ([(16, 2)], [Claim(1, 0.6, wanted=99)], [2]),
        ([(1, 1), (1, 0)], [Claim(1, 0, wanted=9), Claim(1, 1, wanted=9)], [1, 1]),
        ([(4, 0), (2, 0)], [Claim(1, 0, wanted=9, refusals=(("n0", "old"),))], [2]),
    ],
)
def test_a_cluster_is_dealt_by_weight_and_by_what_fits(sizes, claims, expected):
    assert fair_shares(nodes(*sizes), claims, turn=0) == expected


@given(st.lists(st.integers(1, 8), min_size=1), st.lists(st.integers(0, 12), min_size=1))
def test_no_cpu_is_dealt_twice_or_left_while_it_is_wanted(cpus, wanted):
    given = fair_shares(
        nodes(*((n, 0) for n in cpus)), [Claim(1, 0, wanted=n) for n in wanted], turn=0
    )
    assert sum(given) == min(sum(cpus), sum(wanted))
    assert all(g == w or max(given) - 1 <= g < w for g, w in zip(given, wanted, strict=True))


def test_claims_take_turns_where_only_one_fits():
    claims = [Claim(2, 0, wanted=1)] * 2
    assert [fair_shares(nodes((2, 0)), claims, turn) for turn in (0, 1)] == [[1, 0], [0, 1]]


class Job:
    is_over = False

    def __init__(self, seconds, weight=1):
        self.seconds, self.weight, self.outcomes, self.waiting = seconds, weight, [], None

    def take(self, count):
        return ["task"] * count

    def record(self, task, outcome):
        self.outcomes.append(outcome)

    def explain_wait(self, waiting):
        self.waiting = waiting.reason


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(fair_queue, "time", clock)
    return clock


def test_a_workers_time_goes_by_weight_whatever_the_tasks_length_or_the_jobs_age(clock):
    queue = FairQueue()

    def work(seconds):
        had, end = Counter(), clock.now + seconds
        while clock.now < end:
            queue.refresh(spare_workers=1)
            order = queue.next_order(idle_workers=1)
            clock.now += order.source.seconds
            had[order.source] += order.source.seconds
            queue.finish(order, None)
        return had

    queue.add(old := Job(seconds=2))
    work(1000)
    queue.add(brief := Job(seconds=0.25))
    queue.add(urgent := Job(seconds=1, weight=3))
    assert work(500) == pytest.approx({old: 100, brief: 100, urgent: 300}, abs=3)


def test_a_task_fails_only_once_it_has_killed_several_workers():
    queue = FairQueue()
    queue.add(job := Job(seconds=1))
    for had_begun in [False] * 10 + [True] * 5:
        assert not job.outcomes
        queue.refresh(spare_workers=0)
        queue.retry(queue.next_order(idle_workers=1), had_begun=had_begun)
    assert job.outcomes == [Failure("Its Ray worker died, 5 times over.", may_be_memory=True)]


def test_a_job_behind_long_tasks_is_told_so_and_then_gets_all_but_their_oldest_worker(clock):
    queue = FairQueue()

    def at(moment, idle_workers=0):
        clock.now = moment
        queue.refresh(spare_workers=0)
        queue.explain_waits(Waiting(None), {}, idle_workers)
        return queue.next_order(idle_workers) if idle_workers else queue.preempt()

    queue.add(long := Job(seconds=9999))
    _oldest, newest = at(0, idle_workers=2), at(1, idle_workers=1)
    queue.add(small := Job(seconds=1))
    assert at(50) is None and small.waiting is None
    assert at(51.5) is None and "Other jobs hold" in small.waiting and long.waiting is None
    assert at(52.5) is newest
    queue.retry(newest, had_begun=False)
    assert at(99) is None
    order = at(100, idle_workers=1)
    assert order.source is small and small.waiting is None
    queue.finish(order, None)
    # Between the small job's rounds, the long one does not get that worker back.
    small.take = lambda _count: []
    assert at(105, idle_workers=1) is None
    small.is_over = True
    assert at(106, idle_workers=1) is newest


def handed_out(queue, count):
    for _ in range(count):
        queue.refresh(spare_workers=0)
        yield queue.next_order(idle_workers=1)


@pytest.mark.parametrize(("part", "expected"), [(1, 60), (0.5, 40)])
def test_a_sweep_has_the_time_of_one_job_and_spends_it_on_its_oldest(clock, part, expected):
    queue, had = FairQueue(), Counter()
    queue.parts = {"sweep": part}
    for job in (sweep := [Job(seconds=1) for _ in range(20)]):
        queue.add(job, claimant="sweep")
    queue.add(lone := Job(seconds=1))
    for order in handed_out(queue, 120):
        clock.now += 1
        had[order.source] += 1
        queue.finish(order, None)
    assert had == pytest.approx({sweep[0]: expected, lone: 120 - expected}, abs=1)


def test_a_sweeps_jobs_share_evenly_if_their_time_is_running_out(clock):
    queue = FairQueue()
    for job in (sweep := [Job(seconds=1) for _ in range(3)]):
        queue.add(job, SimpleNamespace(seconds_for=lambda _task: 60), "sweep")
    assert Counter(order.source for order in handed_out(queue, 6)) == dict.fromkeys(sweep, 2)


def test_with_more_jobs_than_workers_each_worker_stays_with_one_job(clock):
    queue = FairQueue()
    for job in (sweep := [Job(seconds=1) for _ in range(4)]):
        queue.add(job, claimant="sweep")
    queue.backlog = (((1, 0), 8),)
    held = list(handed_out(queue, 2))
    for worker in (1, 1, 0, 1, 0):
        queue.finish(held[worker], None)
        (held[worker],) = handed_out(queue, 1)
        assert [order.source for order in held] == sweep[:2]


def test_a_sweeps_last_jobs_advance_together(clock):
    queue, had = FairQueue(), Counter()
    for job in (sweep := [Job(seconds=1) for _ in range(3)]):
        queue.add(job, claimant="sweep")
    for backlog, expected in [((((1, 0), 8),), [6, 0, 0]), ((), [6, 3, 3])]:
        queue.backlog = backlog
        for order in handed_out(queue, 6):
            clock.now += 1
            had[order.source] += 1
            queue.finish(order, None)
        assert [had[job] for job in sweep] == expected


def test_a_job_that_has_had_a_worker_waits_longer_before_it_stops_anothers_task(clock):
    queue = FairQueue()
    queue.add(earlier := Job(seconds=1))
    queue.finish(*handed_out(queue, 1), None)
    earlier.take = lambda _count: []
    queue.add(long := Job(seconds=9999))
    clock.now = 1
    assert [order.source for order in handed_out(queue, 2)] == [long, long]
    del earlier.take
    for moment, expected in [(2, None), (11, None), (13, long)]:
        clock.now = moment
        queue.refresh(spare_workers=0)
        assert getattr(queue.preempt(), "source", None) is expected


def test_a_sweep_gives_up_a_worker_for_a_colleague_but_not_for_its_own_job(clock):
    queue = FairQueue()
    for job in (first := Job(seconds=9999), second := Job(seconds=9999)):
        queue.add(job, claimant="sweep")
    assert [order.source for order in handed_out(queue, 2)] == [first, first]
    clock.now = 50
    queue.add(Job(seconds=1))
    queue.refresh(spare_workers=0)
    queue.explain_waits(Waiting(None), {}, idle_workers=0)
    assert queue.preempt() is None and "of its sweep" in second.waiting
    clock.now = 61
    assert queue.preempt().source is first


@pytest.mark.parametrize(
    ("wanted", "expected"), [((24, 13, 99), [4, 4, 4, 12]), ((24, 1, 24), [5.5, 1, 5.5, 12])]
)
def test_a_sweep_on_several_drivers_has_the_weight_of_one_job(wanted, expected):
    sweep = [Claim(1, 0, wanted=count, claimants=(("sweep", 1),)) for count in wanted]
    given = fair_shares(nodes((24, 0)), [*sweep, Claim(1, 0, wanted=24)], turn=0)
    assert given == pytest.approx(expected, abs=1)


def test_a_workers_time_goes_to_owners_first_and_then_by_each_ones_priorities(clock):
    queue, had = FairQueue(), Counter()
    for job in (anas := [Job(1, weight=8), Job(1), Job(1)]):
        queue.add(job, claimant=str(id(job)), owner=Owner("ana"))
    queue.add(bens := Job(1), claimant="b", owner=Owner("ben"))
    queue.refresh(spare_workers=0)
    claim = Claim(1, 0, claimants=queue.named_weights, owners=queue.owners)
    (queue.parts,) = claimants_parts(nodes((1, 0)), [claim])
    for order in handed_out(queue, 200):
        clock.now += 1
        had[order.source] += 1
        queue.finish(order, None)
    assert [had[job] for job in (*anas, bens)] == pytest.approx([80, 10, 10, 100], abs=1)


@pytest.mark.parametrize(("admins_weight", "expected"), [(1, [8, 4, 12]), (3, [4, 2, 18])])
def test_an_owner_on_several_drivers_has_one_share_of_the_cluster(admins_weight, expected):
    def claim(owner, **weights):
        owners = tuple((name, owner) for name in weights)
        return Claim(1, 0, sum(weights.values()), 99, claimants=(*weights.items(),), owners=owners)

    ana, admin = Owner("ana"), Owner("root", admins_weight)
    claims = [claim(ana, a=50, b=50), claim(ana, c=50), claim(admin, d=admins_weight)]
    assert fair_shares(nodes((24, 0)), claims, turn=0) == pytest.approx(expected, abs=1)


def test_what_an_urgent_job_cannot_use_goes_to_its_owner_and_idle_time_is_not_hoarded(clock):
    queue, (urgent, anas, bens) = FairQueue(), (Job(1, weight=101), Job(1), Job(1))
    urgent.take = bens.take = lambda _count: []
    for job, owner in ((urgent, "ana"), (anas, "ana"), (bens, "ben")):
        queue.add(job, claimant=str(id(job)), owner=Owner(owner))
    queue.refresh(spare_workers=0)
    claim = Claim(1, 0, claimants=queue.named_weights, owners=queue.owners)
    (queue.parts,) = claimants_parts(nodes((1, 0)), [claim])

    def work(seconds):
        had = Counter()
        for order in handed_out(queue, seconds):
            clock.now += 1
            had[order.source] += 1
            queue.finish(order, None)
        return had

    assert work(1000) == {anas: 1000}
    del bens.take
    assert work(230) == pytest.approx({anas: 100, bens: 130}, abs=1)
