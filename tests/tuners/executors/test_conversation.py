"""A job's two lines to its pool. The test plays the pool, one message at a time."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import Pipe
from queue import SimpleQueue

from rolltune.tuners.executors.ray import conversation
from rolltune.tuners.executors.ray.messages import Done, More, Waiting
from rolltune.tuners.methods import METHODS
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.evaluate import Evaluator
from support.tables import prepared


def test_a_job_goes_to_the_cpus_when_its_gpu_node_is_lost_and_back_when_one_comes(monkeypatch):
    monkeypatch.setitem(METHODS, "cslr", replace(METHODS["cslr"], scorer="deep"))
    monkeypatch.setattr(conversation, "_AWAY_S", 0)
    monkeypatch.setattr(conversation, "_LOOK_S", 0)
    problem = prepared(methods=["cslr"], trials=2, resources={"gpus_by_need": 0.5}).problem
    scheduler, evaluator = Scheduler(problem), Evaluator(problem)
    lines, waits = SimpleQueue(), SimpleQueue()
    no_node = Waiting("No node.", needs_action=True, patience_s=0.01)

    def connect():
        own, other = Pipe()
        lines.put(other)
        return own

    def received(line):
        assert line.poll(30)
        return line.recv()

    def serve(line):
        line.send(More(1))
        (task,) = received(line)
        line.send(Done(task, evaluator.run(task)))
        return task

    job = conversation.Conversation(connect, waits.put, scheduler, None, has_company=False)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(job.run)
        with lines.get(timeout=30) as cpu, lines.get(timeout=30) as gpu:
            hellos = received(cpu), received(gpu)
            assert [hello.gpus for hello in hellos] == [0, 0.5]
            assert hellos[0].claimant == hellos[1].claimant is not None
            gpu.send(More(1))
            (lost,) = received(gpu)
            gpu.send(Waiting("Starting."))
            assert waits.get(timeout=30) == Waiting("For its GPU tasks: Starting.")
            gpu.send(no_node)
            with lines.get(timeout=30) as held:
                received(held)
                # With no task, the pool cannot tell that another program holds the GPU.
                held.send(Waiting(None))
                held.send(More(1))
                assert received(held) == [lost]
                held.send(replace(no_node, patience_s=3600))
                assert held.poll(30), "A look does not wait as long as the first time."
            with lines.get(timeout=30) as again:
                received(again)
                again.send(no_node)
                assert serve(cpu) == lost
                assert list(serve(cpu).configurations) == [1]
                again.send(Waiting(None))
                serve(again)
                running.result(30)
    assert scheduler.finished
    assert scheduler.placement.setbacks == {"cslr": "It could get no GPU. No node."}
