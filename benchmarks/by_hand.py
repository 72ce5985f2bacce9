"""The searches that rolltune is measured against. Each runs as a script of its own.

    python -m benchmarks.by_hand ray|loop SEARCH.pickle

The last line printed is JSON: each trial's value, and when it ended, by the system's clock.
"""

import json
import os
import pickle
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.by_hand_objective import Search, validate


def plain_loop(search: Search) -> list[tuple[float, float]]:
    """Optuna alone, with no Ray and no MLflow."""
    import optuna

    def objective(trial: optuna.Trial) -> float:
        params = {n: trial.suggest_float(n, *r, log=True) for n, r in search.ranges.items()}
        return validate(search, params)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=search.seed)
    study = optuna.create_study(sampler=sampler, direction="maximize")
    study.optimize(objective, search.trials)
    return [(trial.value, trial.datetime_complete.timestamp()) for trial in study.trials]


def wired_tuner(search: Search) -> list[tuple[float, float]]:
    """A Tuner with OptunaSearch, reused actors, data in the object store and MLflow's callback."""
    from rolltune.tuners.executors.ray.cluster import DRIVER_ENVIRONMENT, RayCluster

    # rolltune's way of starting Ray keeps it off the network, and is quicker than `ray.init()`.
    with RayCluster() as cluster, patch.dict(os.environ, DRIVER_ENVIRONMENT | cluster.credentials):
        import ray
        from ray import tune
        from ray.air.integrations.mlflow import MLflowLoggerCallback
        from ray.tune.search.optuna import OptunaSearch

        def objective(params: dict[str, Any], search: Search) -> dict[str, float]:
            value = validate(search, params)
            return {"value": value, "ended": time.time()}

        ray.init(cluster.wait_for_endpoint().address, log_to_driver=False)
        with tempfile.TemporaryDirectory() as folder:
            mlflow = MLflowLoggerCallback(f"sqlite:///{folder}/mlflow.db", experiment_name="search")
            results = tune.Tuner(
                tune.with_parameters(objective, search=search),
                param_space={name: tune.loguniform(*r) for name, r in search.ranges.items()},
                tune_config=tune.TuneConfig(
                    metric="value",
                    mode="max",
                    search_alg=OptunaSearch(seed=search.seed),
                    num_samples=search.trials,
                    reuse_actors=True,
                ),
                run_config=tune.RunConfig(storage_path=folder, callbacks=[mlflow], verbose=0),
            ).fit()
            trials = [(result.metrics["value"], result.metrics["ended"]) for result in results]
        ray.shutdown()
    return trials


if __name__ == "__main__":
    way = {"ray": wired_tuner, "loop": plain_loop}[sys.argv[1]]
    print(json.dumps(way(pickle.loads(Path(sys.argv[2]).read_bytes()))))
