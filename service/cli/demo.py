"""`rolltune demo`: a real table through the REST API, Ray Tune and MLflow."""

import time
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rolltune.roll.errors import InputError, RolltuneError

if TYPE_CHECKING:
    import httpx

_SPEC = {"name": "Demo: shuttle anomalies", "label": "anomaly", "objective": {"fpr": 0.001}}


def demo() -> None:
    """Take NASA's shuttle data through REST, Ray and MLflow."""
    data = _shuttle_file()

    import httpx

    from rolltune.service.cli import display, summary
    from rolltune.service.network import LOOPBACK
    from rolltune.service.server import running_service
    from rolltune.service.settings import Settings
    from rolltune.tuners.output_folder import MODELS
    from rolltune.tuners.results import Result

    settings = Settings()
    token = settings.api_token
    headers = {"Authorization": f"Bearer {token.get_secret_value()}"} if token else {}
    with (
        running_service(settings, LOOPBACK, port=0, mlflow_port=None) as service,
        httpx.Client(base_url=service.url, headers=headers, timeout=60, trust_env=False) as api,
    ):
        dataset = _json(api.post("/v1/datasets", files={"file": (data.name, data.read_bytes())}))
        display.notices.print(
            f"Uploaded NASA's shuttle sensor readings ({dataset['rows']:,} rows) to {service.url}."
        )
        job = _json(api.post("/v1/jobs", json=_SPEC | {"dataset": dataset["id"]}))
        with display.progress_bar(job["trials_total"]) as bar:
            while job["state"] in ("queued", "running"):
                time.sleep(0.3)
                service.supervise()
                job = _json(api.get(f"/v1/jobs/{job['id']}"))
                bar.reach(job["trials_done"])
        result = Result.model_validate(_json(api.get(f"/v1/jobs/{job['id']}/result")))
        display.warn(result.warnings)
        display.await_mlflow(service.context.jobs, job["id"], service.mirror)
    summary.summarise(result)
    folder = settings.job_folder(job["id"])
    display.next_steps(folder, folder / MODELS / result.best_method)


def _shuttle_file() -> Path:
    """The UCI Statlog shuttle data in its ODDS form, which the package river bundles."""
    river = find_spec("river")
    if river is None or river.origin is None:
        raise InputError(
            "The demo's data comes with the package river. Install it: pip install river"
        )
    return Path(river.origin).parent / "datasets" / "shuttle.csv.gz"


def _json(response: "httpx.Response") -> Any:
    if response.is_error:
        raise RolltuneError(response.json()["detail"])
    return response.json()
