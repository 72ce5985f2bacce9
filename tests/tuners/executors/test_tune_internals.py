"""What we use of Ray Tune's private interface. Run this first with a new version of Ray."""

import ast
import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from rolltune.tuners import executors

USED = {
    "ray.tune.execution.tune_controller:TuneController": """
        _actor_cache _actor_manager _actor_stopped _cleanup_stopping_actors _cleanup_trials
        _failed_trials _live_trials _max_pending_trials _maybe_add_actors _maybe_cache_trial_actor
        _maybe_reuse_cached_actor _pending_trials _print_trial_errors _process_trial_failure
        _remove_actor _resetting_trials _schedule_trial_stop _search_alg _staged_trials
        _stopped_trials _stopping_actors _trial_to_actor _trials _trials_to_cache
        _on_trial_reset _schedule_trial_reset _schedule_trial_task _trial_task_failure
        _on_training_result _schedule_trial_train _update_trial_queue get_trial step stop_trial""",
    "ray.air.execution._internal.actor_manager:RayActorManager": """
        _live_actors_to_ray_actors_resources clear_actor_task_futures is_actor_started next
        num_live_actors""",
    "ray.air.execution._internal.tracked_actor:TrackedActor": "set_on_error set_on_stop",
    "ray.tune.utils.object_cache:_ObjectCache": """
        cache_object decrease_max flush_cached_objects has_cached_object increase_max
        num_cached_objects pop_cached_object total_max_objects""",
    "ray.tune.experiment:Trial": """
        get_trainable_cls init_local_path relative_logdir set_ray_actor storage stub
        temporary_state""",
    "ray.tune.search:SearchGenerator": "next_trial searcher",
    "ray.actor:ActorHandle": "_actor_id",
    "ray.tune.experiment:Experiment": "storage",
    "ray.tune:Trainable": "_logdir _setup_logdir",
}
OURS = {"_forget_ended_trials", "_handles", "_idle", "_let_go", "_live_jobs", "_nodes"}
OURS |= {"_call", "_calls", "_storage", "_tell_idle_workers", "_worker"}
FOLDER = Path(executors.__file__).with_name("ray")


@pytest.mark.parametrize("owner", USED)
def test_ray_still_has_every_member_that_we_use(owner):
    source = inspect.getsource(resolve_name(owner))
    for member in USED[owner].split():
        is_defined = re.search(rf"def {member}\(|self\.{member}(: [^=]+)? = ", source)
        assert is_defined, f"{owner} no longer has {member}."


def private_members(file):
    nodes = list(ast.walk(ast.parse(file.read_text())))
    names = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    names |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return {name for name in names if re.match("_[a-z]", name)}


def test_that_list_is_whole_and_only_the_controller_needs_it():
    assert private_members(FOLDER / "controller.py") - OURS <= set(" ".join(USED.values()).split())
    # These two subclass Tune's classes as well.
    for file, base in (("worker.py", "Trainable"), ("feed.py", "search.Searcher")):
        source = inspect.getsource(resolve_name(f"ray.tune.{base}"))
        assert [n for n in private_members(FOLDER / file) if re.search(rf"\b{n}\b", source)] == []
    others = [file.name for file in FOLDER.glob("*.py") if "ray.tune.ex" in file.read_text()]
    assert others == ["controller.py"]
