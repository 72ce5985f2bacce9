"""The REST service from Python."""

import io
import json
import math
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from rolltune.roll.errors import InputError
from rolltune.service.archives import unzip
from rolltune.service.client.transport import Transport
from rolltune.tuners.results.output_folder import RESULT, check_usable, staged

Json = dict[str, Any]
Place = str | PathLike[str]

_FIRST_POLL_S, _LONGEST_POLL_S = 0.05, 0.5


class Client:
    """Answers are the routes' JSON. What the server refuses raises `InputError`, with its cause.

    A call waits out a restart of the server or its database, and never does anything twice.

    Args:
        url: The server's address.
        token: Its token, if it has one. By default `ROLLTUNE_API_TOKEN`.
        timeout: The seconds to wait for an answer.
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
        self._api.close()

    def upload(self, file: Place) -> Json:
        path = Path(file)
        try:
            opened = path.open("rb")
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        with opened:
            # A pipe could not be sent a second time.
            content = opened if opened.seekable() else io.BytesIO(opened.read())
            name = path.name.encode(errors="replace").decode()
            return self._api.json("POST", "/v1/datasets", files={"file": (name, content)})

    def datasets(self) -> Iterator[Json]:
        return self._api.pages("/v1/datasets")

    def dataset(self, dataset_id: str) -> Json:
        return self._api.json("GET", _route("datasets", dataset_id))

    def delete_dataset(self, dataset_id: str) -> None:
        self._api.send("DELETE", _route("datasets", dataset_id))

    def submit(
        self,
        spec: Mapping[str, Any] | None = None,
        /,
        *,
        idempotency_key: str | None = None,
        **keys: Any,
    ) -> Json:
        """`keys` add to the spec. With a key of your own, even a new program gets the same job."""
        body = {**(spec or {}), **keys}
        return self._api.json("POST", "/v1/jobs", json=body, headers=_once(idempotency_key))

    def jobs(self, state: str | None = None) -> Iterator[Json]:
        return self._api.pages("/v1/jobs", state=state)

    def job(self, job_id: str) -> Json:
        return self._api.json("GET", _route("jobs", job_id))

    def wait(
        self,
        job_id: str,
        *,
        timeout: float | None = None,
        on_progress: Callable[[Json], None] | None = None,
    ) -> Json:
        """The job once it has ended, in whichever state. Past `timeout`, a `TimeoutError`."""
        started, pause = time.monotonic(), _FIRST_POLL_S
        while True:
            job = self.job(job_id)
            if on_progress:
                on_progress(job)
            if job["state"] not in ("queued", "running"):
                return job
            if timeout is not None and time.monotonic() - started > timeout:
                raise TimeoutError(f"Job {job_id} is still {job['state']}. {job['waiting'] or ''}")
            time.sleep(pause)
            pause = min(1.3 * pause, _LONGEST_POLL_S)

    def events(self, job_id: str, after: int = 0) -> Iterator[Json]:
        """Each with its `id`, `event` and `data`, exactly once, until the job ends."""
        for fields in self._api.events(_route("jobs", job_id, "events"), after):
            yield fields | {"id": int(fields["id"]), "data": json.loads(fields["data"])}

    def cancel(self, job_id: str) -> Json:
        return self._api.json("POST", _route("jobs", job_id, "cancel"))

    def delete_job(self, job_id: str) -> None:
        self._api.send("DELETE", _route("jobs", job_id))

    def trials(self, job_id: str) -> Iterator[Json]:
        return self._api.pages(_route("jobs", job_id, "trials"))

    def result(self, job_id: str) -> Json:
        return self._api.json("GET", _route("jobs", job_id, "result"))

    def report(self, job_id: str) -> str:
        """The text of report.html."""
        return self._api.send("GET", _route("jobs", job_id, "report")).text

    def download(self, job_id: str, folder: Place, *, overwrite: bool = False) -> Path:
        """Write what `rolltune tune` writes."""
        check_usable(Path(folder), overwrite=overwrite)
        content = self._api.send("GET", _route("jobs", job_id, "output")).content
        result = json.dumps(self.result(job_id), indent=2, ensure_ascii=False)
        with staged(Path(folder), overwrite=overwrite) as stage:
            unzip(content, stage)
            # This one has today's link to MLflow.
            (stage / RESULT).write_text(result + "\n", "utf-8")
        return Path(folder)

    def download_model(self, job_id: str, method: str, folder: Place) -> Path:
        """Into a new folder, which `load_model` takes."""
        return self._unpack(folder, "GET", _route("jobs", job_id, "models", method))

    def predict(self, job_id: str, rows: Any = None, **options: Any) -> Json:
        """`rows` is a pandas data frame or a list of dicts. `options` are the other keys."""
        body = options | {"rows": _records(rows) if hasattr(rows, "notna") else rows}
        return self._api.json("POST", _route("jobs", job_id, "predict"), json=body)

    def evaluate(self, job_id: str, method: str, dataset: str, **options: Any) -> Json:
        route = _route("jobs", job_id, "models", method, "evaluate")
        return self._api.json("POST", route, json=options | {"dataset": dataset})

    def recalibrate(
        self, job_id: str, method: str, dataset: str, folder: Place, **options: Any
    ) -> Path:
        """Write a copy of the model, with a threshold from the data set, into a new folder."""
        route = _route("jobs", job_id, "models", method, "recalibrate")
        return self._unpack(folder, "POST", route, json=options | {"dataset": dataset})

    def methods(self, **objective: Any) -> list[Json]:
        """Their default spaces are for the `fpr` or `tpr`, and the `metric`, that are given."""
        return list(self._api.pages("/v1/methods", **objective))

    def searchers(self) -> list[Json]:
        return list(self._api.pages("/v1/searchers"))

    def cluster(self) -> Json:
        return self._api.json("GET", "/v1/cluster")

    def create_study(self, space: Json, **spec: Any) -> Json:
        """`spec` holds the study's other keys, such as `direction`, `searcher` and `trials`."""
        return self._api.json("POST", "/v1/studies", json=spec | {"space": space}, headers=_once())

    def study(self, study_id: str) -> Json:
        return self._api.json("GET", _route("studies", study_id))

    def studies(self) -> Iterator[Json]:
        return self._api.pages("/v1/studies")

    def study_trials(self, study_id: str) -> Iterator[Json]:
        return self._api.pages(_route("studies", study_id, "trials"))

    def ask(self, study_id: str, count: int = 1) -> list[Json]:
        """Trials, each with its `number` and `params`. It is empty once the budget is out."""
        # The trials of an answer that is lost expire, and are handed out again.
        route = _route("studies", study_id, "ask")
        return self._api.json("POST", route, json={"count": count})["trials"]

    def tell(
        self, study_id: str, number: int, value: float | None, *, error: str | None = None
    ) -> Json:
        """A value of None, NaN or an infinity says that the trial failed."""
        value = float(value) if value is not None and math.isfinite(value) else None
        told = {"number": int(number), "value": value, "error": error and str(error)[:1000]}
        return self._api.json("POST", _route("studies", study_id, "tell"), json=told)

    def _unpack(self, place: Place, method: str, route: str, **parts: Any) -> Path:
        if (folder := Path(place)).exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} exists, and would be overwritten. Name a new folder.")
        unzip(self._api.send(method, route, **parts).content, folder)
        return folder


def _route(*names: str) -> str:
    if not all(isinstance(name, str) and name.strip(".") for name in names):
        raise InputError(f"{names[0]}: Give an id, not {names[1]!r:.60}.")
    return "/v1/" + "/".join(quote(name, safe="") for name in names)


def _once(key: str | None = None) -> dict[str, str]:
    return {"Idempotency-Key": key or uuid.uuid4().hex}


def _records(frame: Any) -> list[Json]:
    """pandas' own JSON rounds numbers, and shifts times to UTC."""
    plain = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return json.loads(json.dumps(plain, default=str), parse_constant=lambda _infinity: None)
