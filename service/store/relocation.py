"""Following a home that has been moved or copied. MLflow's store names artifacts by full path.

MLflow has no call to change those paths, so this writes to its tables.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import unquote

from rolltune.service.settings import Settings

_LOCATIONS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)
# Users may add experiments of their own, with artifacts anywhere.
_OUR_EXPERIMENTS = """
    SELECT artifact_location FROM experiments AS e WHERE artifact_location != :here AND (
        experiment_id = 0
        OR EXISTS (SELECT 1 FROM experiment_tags
            WHERE experiment_id = e.experiment_id AND key = 'mlflow.sharedViewState.jobs')
        OR EXISTS (SELECT 1 FROM runs JOIN tags USING (run_uuid)
            WHERE experiment_id = e.experiment_id AND key = 'rolltune.job'))
"""
# Unless told otherwise, MLflow puts its default experiment in the working folder.
_STRAY_DEFAULT = "experiment_id = 0 AND artifact_location LIKE '%/mlruns/0'"


def relocate_artifacts(settings: Settings, on_move: Callable[[Path], None] | None = None) -> None:
    """Point the home's MLflow store at the home's artifacts, in one transaction.

    `on_move` is first called with each former place of the home.
    """
    if not settings.mlflow_file.exists():
        return
    here = settings.mlflow_artifacts.as_uri()
    with closing(sqlite3.connect(settings.mlflow_file, timeout=20)) as store, store:
        for old in _former_roots(store, settings.mlflow_artifacts):
            if on_move:
                on_move(_path(old).parent)
            for table, column in _LOCATIONS:
                store.execute(
                    f"UPDATE {table} SET {column} = :here || substr({column}, length(:old) + 1) "
                    f"WHERE instr({column} || '/', :old || '/') = 1",
                    {"here": here, "old": old},
                )
        if store.execute(f"SELECT 1 FROM experiments WHERE {_STRAY_DEFAULT}").fetchall():
            change = f"UPDATE experiments SET artifact_location = ? WHERE {_STRAY_DEFAULT}"
            store.execute(change, [f"{here}/0"])


def _former_roots(store: sqlite3.Connection, artifacts: Path) -> list[str]:
    found = [uri for (uri,) in store.execute(_OUR_EXPERIMENTS, {"here": artifacts.as_uri()})]
    # A registered version outlives its experiment.
    versions = "SELECT storage_location FROM model_versions WHERE instr(storage_location, ?) != 1"
    for (uri,) in store.execute(versions, [f"{artifacts.as_uri()}/"]):
        if (rest := uri.rpartition(f"/{artifacts.name}/")[2]).startswith("models/m-"):
            found += [uri] * (artifacts / rest).exists()
    homes = {f"{uri}/".rpartition(f"/{artifacts.name}/")[0] for uri in found}
    roots = [f"{home}/{artifacts.name}" for home in sorted(homes) if home.startswith("file://")]
    return [root for root in roots if _has_moved(store, root, artifacts)]


def _has_moved(store: sqlite3.Connection, root: str, artifacts: Path) -> bool:
    with suppress(OSError):
        # One folder may have two paths, by a link or a mount.
        if _path(root).parent.samefile(artifacts.parent):
            return False
        # Another home may log to this store. Its files are there, and never were here.
        query = "SELECT model_id FROM logged_models WHERE instr(artifact_location, ?) = 1"
        models = [Path("models", model) for (model,) in store.execute(query, [f"{root}/"])]
        if not any((artifacts / model).exists() for model in models):
            return not any((_path(root) / model).exists() for model in models)
    return True


def _path(uri: str) -> Path:
    return Path(unquote(uri.removeprefix("file://"), errors="surrogateescape"))
