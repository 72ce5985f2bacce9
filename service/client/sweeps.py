"""The client's methods for sweeps."""

import io
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from rolltune.service.client.transport import (
    Json,
    Place,
    Transport,
    idempotency_header,
    polled,
    route_to,
)
from rolltune.tuners.sweeps import folder as layout


class SweepCalls(ABC):
    _api: Transport

    @abstractmethod
    def download(self, job_id: str, folder: Place, *, overwrite: bool = False) -> Path: ...

    def submit_sweep(
        self,
        spec: Mapping[str, Any] | None = None,
        /,
        *,
        idempotency_key: str | None = None,
        **keys: Any,
    ) -> Json:
        """Queue a sweep, and return it without waiting. It has an `id`, and the ids of its `jobs`.

        `keys` are added to `spec`: `base`, a job's spec; `grid`, from a spec's dotted keys to their
        values; and `name`. Raises `InputError`, and stores nothing, if any job cannot run.
        """
        body, headers = {**(spec or {}), **keys}, idempotency_header(idempotency_key)
        return self._api.json("POST", "/v1/sweeps", json=body, headers=headers)

    def sweeps(self, state: str | None = None, *, owner: str | None = None) -> Iterator[Json]:
        """Iterate over the sweeps, newest first, or over only those in `state`, or of `owner`."""
        return self._api.pages("/v1/sweeps", state=state, owner=owner)

    def sweep(self, sweep_id: str) -> Json:
        """Return a sweep's `state`, its jobs' `counts` by state, `seconds_left`, and its `jobs`."""
        return self._api.json("GET", route_to("sweeps", sweep_id))

    def wait_for_sweep(
        self,
        sweep_id: str,
        *,
        timeout: float | None = None,
        on_progress: Callable[[Json], None] | None = None,
    ) -> Json:
        """Poll a sweep until it has its result or an `error`, and return it. Check its `counts`.

        `timeout` and `on_progress` are as for `wait`.
        """
        return polled(
            lambda: self.sweep(sweep_id),
            lambda sweep: bool(sweep["headline"] or sweep["error"]),
            "Sweep",
            timeout,
            on_progress,
        )

    def cancel_sweep(self, sweep_id: str) -> Json:
        """Cancel a sweep's unfinished jobs, and return it. It gets a result from the others."""
        return self._api.json("POST", route_to("sweeps", sweep_id, "cancel"))

    def retry_sweep(self, sweep_id: str) -> Json:
        """Run a sweep's failed and cancelled jobs again, as new jobs, and return the sweep."""
        return self._api.json("POST", route_to("sweeps", sweep_id, "retry"))

    def delete_sweep(self, sweep_id: str) -> None:
        """Delete a sweep with all its jobs. Raises `InputError` if it has not ended."""
        self._api.send("DELETE", route_to("sweeps", sweep_id))

    def sweep_result(self, sweep_id: str) -> Json:
        """Return a sweep's result, as in sweep.json. Raises `InputError` until it has one."""
        return self._api.json("GET", route_to("sweeps", sweep_id, "result"))

    def sweep_report(self, sweep_id: str) -> str:
        """Return the text of a sweep's report.html. Raises `InputError` until it has a result."""
        return self._api.send("GET", route_to("sweeps", sweep_id, "report")).text

    def download_sweep(self, sweep_id: str, folder: Place, *, overwrite: bool = False) -> Path:
        """Write a sweep's output into `folder`, as `rolltune sweep` does, and return the folder.

        Raises `InputError` until the sweep has a result, or if the folder already holds a sweep's
        output and `overwrite` is false.
        """
        layout.check_free(out := Path(folder), overwrite=overwrite)
        content = self._api.send("GET", route_to("sweeps", sweep_id, "output")).content
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = {name: archive.read(name) for name in layout.ANSWER}
        # The zip's link to MLflow may be out of date.
        result = self._api.send("GET", route_to("sweeps", sweep_id, "result"))
        layout.clear(out)
        for job in result.json()["jobs"]:
            if job["state"] == "succeeded":
                self.download(job["id"], out / layout.JOBS / Path(job["folder"]).name)
        layout.write_files(out, files | {layout.SWEEP: result.content})
        return out
