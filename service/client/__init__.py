"""The Python client of the REST service."""

import io
import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from rolltune.roll.atomic import replacing
from rolltune.roll.errors import InputError, os_error_as_input_error
from rolltune.service.archives import unzip
from rolltune.service.client.sweeps import SweepCalls
from rolltune.service.client.transport import (
    Json,
    Place,
    Transport,
    idempotency_header,
    polled,
    route_to,
)
from rolltune.tuners.results.output_folder import RESULT, check_usable, staged


class Client(SweepCalls):
    """A client of a rolltune server. Its methods return the routes' JSON, as dicts and lists.

    A request that the server refuses (4xx, such as an unknown id) raises `InputError` with the
    server's reason. Other failures raise `RolltuneError`.

    While the server or its database is down, a call is retried for 90 s, or for 10 s if the server
    has never answered. A retry never creates a second job, study, trial or data set.

    Args:
        url: The server's address.
        token: Your token, if the server needs one. By default `ROLLTUNE_API_TOKEN`.
        timeout: The seconds to wait for each response.
    """

    def __init__(
        self, url: str = "http://127.0.0.1:8000", *, token: str | None = None, timeout: float = 600
    ) -> None:
        self._api = Transport(url, token, timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections to the server. Leaving a `with` block does this too."""
        self._api.close()

    def upload(self, file: Place) -> Json:
        """Upload a table, and return the data set: its `id`, `name`, `rows` and `columns`.

        The same bytes always give the same id. Raises `InputError` if the file cannot be opened, or
        is not a table that rolltune can read.
        """
        path = Path(file)
        with os_error_as_input_error(f"Cannot read {path}"):
            opened = path.open("rb")
        with opened:
            # Buffer a pipe, since a retry must send the content again.
            content = opened if opened.seekable() else io.BytesIO(opened.read())
            name = path.name.encode(errors="replace").decode()
            return self._api.json("POST", "/v1/datasets", files={"file": (name, content)})

    def datasets(self, *, owner: str | None = None) -> Iterator[Json]:
        """Iterate over the uploaded data sets, newest first, or over only those of `owner`."""
        return self._api.pages("/v1/datasets", owner=owner)

    def dataset(self, dataset_id: str) -> Json:
        """Return a data set's `id`, `name`, number of `rows`, and the names of its `columns`.

        Names past 100,000 characters in all are left out. `column_count` counts every column.
        """
        return self._api.json("GET", route_to("datasets", dataset_id))

    def delete_dataset(self, dataset_id: str) -> None:
        """Delete a data set. Jobs that have ended keep their results and models.

        Raises `InputError` while a queued or running job needs the data set.
        """
        self._api.send("DELETE", route_to("datasets", dataset_id))

    def submit(
        self,
        spec: Mapping[str, Any] | None = None,
        /,
        *,
        idempotency_key: str | None = None,
        **keys: Any,
    ) -> Json:
        """Queue a job, and return it without waiting. Its `id` is what the other methods take.

        `keys` are added to `spec`, and override it. Submitting the same spec with the same
        `idempotency_key` returns the first job, even from another process. Raises `InputError` if
        the spec cannot run on its data set, or the queue is full.
        """
        body = {**(spec or {}), **keys}
        return self._api.json(
            "POST", "/v1/jobs", json=body, headers=idempotency_header(idempotency_key)
        )

    def extend(
        self, job_id: str, trials: int, *, idempotency_key: str | None = None, **keys: Any
    ) -> Json:
        """Queue a new job that goes on from a succeeded one's trials, and return it at once.

        `trials` is each method's number in all, with the earlier ones. `keys` may be `name`,
        `time_limit_s`, `resources`, `priority`, `register_as` and `track_test`. Raises `InputError`
        unless the job has succeeded and has something left to try.
        """
        route, headers = route_to("jobs", job_id, "extend"), idempotency_header(idempotency_key)
        return self._api.json("POST", route, json=keys | {"trials": trials}, headers=headers)

    def jobs(self, state: str | None = None, *, owner: str | None = None) -> Iterator[Json]:
        """Iterate over the jobs, newest first, or over only those in `state`, or of `owner`.

        The states are `queued`, `running`, `succeeded`, `failed` and `cancelled`.
        """
        return self._api.pages("/v1/jobs", state=state, owner=owner)

    def job(self, job_id: str) -> Json:
        """Return a job's `state`, its progress, its `best` value so far, and any `error`."""
        return self._api.json("GET", route_to("jobs", job_id))

    def wait(
        self,
        job_id: str,
        *,
        timeout: float | None = None,
        on_progress: Callable[[Json], None] | None = None,
    ) -> Json:
        """Poll a job until it ends, and return it.

        A failed or cancelled job is returned too, so check its `state`. `on_progress` is called
        with the job after each poll. After `timeout` seconds, `TimeoutError` is raised, and the job
        keeps running.
        """
        return polled(
            lambda: self.job(job_id),
            lambda job: job["state"] not in ("queued", "running"),
            "Job",
            timeout,
            on_progress,
        )

    def events(self, job_id: str, after: int = 0) -> Iterator[Json]:
        """Yield a job's events after the one whose id is `after`, until the job ends.

        Each has an `id`, an `event` (`state` or `trial`) and its `data`. Each is yielded exactly
        once, even if the connection drops.
        """
        for fields in self._api.events(route_to("jobs", job_id, "events"), after):
            yield fields | {"id": int(fields["id"]), "data": json.loads(fields["data"])}

    def cancel(self, job_id: str) -> Json:
        """Cancel a job, and return it. Finished trials are kept. An ended job is not changed."""
        return self._api.json("POST", route_to("jobs", job_id, "cancel"))

    def delete_job(self, job_id: str) -> None:
        """Delete a job with its trials, models and MLflow runs.

        Raises `InputError` if the job has not ended.
        """
        self._api.send("DELETE", route_to("jobs", job_id))

    def trials(self, job_id: str) -> Iterator[Json]:
        """Iterate over a job's finished trials, ordered by method and number."""
        return self._api.pages(route_to("jobs", job_id, "trials"))

    def logs(self, job_id: str) -> str:
        """Return a job's own log so far, with its failed trials' nodes and tracebacks."""
        return self._api.send("GET", route_to("jobs", job_id, "logs")).text

    def result(self, job_id: str) -> Json:
        """Return a job's result, as in result.json.

        Raises `InputError` unless the job has succeeded. It does not wait: call `wait` first.
        """
        return self._api.json("GET", route_to("jobs", job_id, "result"))

    def report(self, job_id: str) -> str:
        """Return the text of a job's report.html. Raises `InputError` unless the job succeeded."""
        return self._api.send("GET", route_to("jobs", job_id, "report")).text

    def download(self, job_id: str, folder: Place, *, overwrite: bool = False) -> Path:
        """Write a job's output into `folder`, as `rolltune tune` does, and return the folder.

        Raises `InputError` if the job has not succeeded, or if the folder already holds a job's
        output and `overwrite` is false.
        """
        check_usable(Path(folder), overwrite=overwrite)
        content = self._api.send("GET", route_to("jobs", job_id, "output")).content
        result = json.dumps(self.result(job_id), indent=2, ensure_ascii=False)
        with staged(Path(folder), overwrite=overwrite) as stage:
            unzip(content, stage)
            # Replace the zip's result.json, whose link to MLflow may be out of date.
            (stage / RESULT).write_text(result + "\n", "utf-8")
        return Path(folder)

    def download_model(self, job_id: str, method: str, folder: Place) -> Path:
        """Write one method's model into `folder`, and return that path for `load_model`.

        Raises `InputError` if the folder is neither new nor empty, or the job has no such model.
        """
        return self._unpack(folder, "GET", route_to("jobs", job_id, "models", method))

    def export(self, job_id: str, method: str, file: Place) -> Path:
        """Write one method's model as an ONNX file, as `rolltune export` does, and return its path.

        Raises `InputError` if ONNX cannot express the model, or the file cannot be written.
        """
        answer = self._api.send("GET", route_to("jobs", job_id, "models", method, "export"))
        with os_error_as_input_error(f"Cannot write {file}"), replacing(Path(file)) as new:
            new.write_bytes(answer.content)
        return Path(file)

    def predict(self, job_id: str, rows: Any = None, **options: Any) -> Json:
        """Score rows, and return their `scores` and `predictions` (1 or 0), in order.

        `rows` is a pandas or polars data frame, an Arrow table or a list of dicts. `options` are
        the request's other keys: `dataset`, an uploaded table's id, in place of `rows`; `method`,
        by default the job's best; and `sheet`, `header`, `decimal` and `date_order`, for reading
        the rows. `probability=True` adds `probabilities`, and `reasons=N` a list of `reasons` for
        each row. `top=N` keeps only the highest rows, with their numbers in `rows`.
        """
        body = options | {"rows": None if rows is None else _records(rows)}
        return self._api.json("POST", route_to("jobs", job_id, "predict"), json=body)

    def evaluate(self, job_id: str, method: str, dataset: str, **options: Any) -> Json:
        """Return a model's figures on new labelled rows, as `rolltune evaluate --json` does.

        `dataset` is an uploaded table's id. `options` are `weight`, `value`, `by`, `prevalence`,
        and the reading options of `predict`.
        """
        route = route_to("jobs", job_id, "models", method, "evaluate")
        return self._api.json("POST", route, json=options | {"dataset": dataset})

    def monitor(
        self, job_id: str, method: str, dataset: str, *, report: Place | None = None, **options: Any
    ) -> Json:
        """Compare new rows with a model's training rows, as `rolltune monitor --json` does.

        `dataset` is an uploaded table's id, and `options` are the reading options of `predict`. A
        page with plots is written to the file `report`, if one is named.
        """
        route = route_to("jobs", job_id, "models", method, "monitor")
        request = options | {"dataset": dataset, "report": report is not None}
        page = (drift := self._api.json("POST", route, json=request)).pop("report")
        if report is not None:
            with os_error_as_input_error(f"report: Cannot write {report}"):
                Path(report).write_text(page, "utf-8")
        return drift

    def recalibrate(
        self, job_id: str, method: str, dataset: str, folder: Place, **options: Any
    ) -> Path:
        """Write a copy of a model with a new threshold into `folder`, and return that path.

        The threshold is set on `dataset`, an uploaded table's id. `options` are `fpr` or `tpr`,
        `confidence`, `threshold` (its kind), `prevalence`, `weight`, and the reading options of
        `predict`. Any warnings go to `warnings.txt`. Raises `InputError` unless the folder is new
        or empty.
        """
        route = route_to("jobs", job_id, "models", method, "recalibrate")
        return self._unpack(folder, "POST", route, json=options | {"dataset": dataset})

    def methods(self, **objective: Any) -> list[Json]:
        """List the methods, each with its default search `space` for the given objective.

        `objective` may hold `fpr` or `tpr`, and `metric`.
        """
        return list(self._api.pages("/v1/methods", **objective))

    def searchers(self) -> list[Json]:
        """List the searchers, each with its `name` and whether it is the `default`."""
        return list(self._api.pages("/v1/searchers"))

    def cluster(self) -> Json:
        """Return the Ray cluster's `nodes`, total and busy CPUs and GPUs, and any `problem`."""
        return self._api.json("GET", "/v1/cluster")

    def create_study(self, space: Json, **spec: Any) -> Json:
        """Create a study, which hands out trials for you to evaluate, and return it.

        `space` maps each parameter to its range, choices or fixed value. `spec` holds the other
        keys, such as `direction`, `searcher` and `trials`. Pass the study's `id` to `ask` and
        `tell`.
        """
        body = spec | {"space": space}
        return self._api.json("POST", "/v1/studies", json=body, headers=idempotency_header())

    def study(self, study_id: str) -> Json:
        """Return a study's `spec`, `trials` counted by state, `best` trial and `finished` flag."""
        return self._api.json("GET", route_to("studies", study_id))

    def studies(self, *, owner: str | None = None) -> Iterator[Json]:
        """Iterate over the studies, newest first, or over only those of `owner`."""
        return self._api.pages("/v1/studies", owner=owner)

    def delete_study(self, study_id: str) -> None:
        """Delete a study with its trials, even if some are pending."""
        self._api.send("DELETE", route_to("studies", study_id))

    def study_trials(self, study_id: str) -> Iterator[Json]:
        """Iterate over a study's trials in every state, ordered by number."""
        return self._api.pages(route_to("studies", study_id, "trials"))

    def ask(self, study_id: str, count: int = 1) -> list[Json]:
        """Return up to `count` trials to evaluate, each with its `number` and `params`.

        There are fewer if the searcher needs more than 10 s for them. The list is empty once the
        whole budget has been handed out, even if some trials are still pending. If one of those
        expires, a later call returns its configuration once more.
        """
        route, headers = route_to("studies", study_id, "ask"), idempotency_header()
        return self._api.json("POST", route, json={"count": count}, headers=headers)["trials"]

    def tell(
        self, study_id: str, number: int, value: float | None, *, error: str | None = None
    ) -> Json:
        """Record the value of trial `number`, and return the trial.

        None, NaN or an infinity means that the trial failed, and `error` may say why. Telling the
        same value again changes nothing; telling another raises `InputError`.
        """
        try:
            value = float(value) if value is not None and math.isfinite(value) else None
        except OverflowError:
            raise InputError("value: This number is too large for a float.") from None
        # An exception's text may hold what the server cannot store.
        error = error and str(error)[:1000].replace("\0", "?").encode(errors="replace").decode()
        told = {"number": int(number), "value": value, "error": error}
        return self._api.json("POST", route_to("studies", study_id, "tell"), json=told)

    def _unpack(self, place: Place, method: str, route: str, **parts: Any) -> Path:
        if (folder := Path(place)).exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} exists, and would be overwritten. Name a new folder.")
        unzip(self._api.send(method, route, **parts).content, folder)
        return folder


def _records(rows: Any) -> list[Json]:
    """Rows as JSON that the server reads as the same table."""
    # Plain records go as they are. Only the server knows which nested objects a model takes whole.
    if isinstance(rows, list | tuple):
        with suppress(TypeError, ValueError, RecursionError):
            json.dumps(rows, allow_nan=False)
            return list(rows)
    # Imported late, since it brings in pandas and Arrow.
    from rolltune.roll.data.tables.frames import as_json_records

    return as_json_records(rows)
