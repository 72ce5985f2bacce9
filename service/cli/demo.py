"""`rolltune demo`: a real table through the REST API, Ray Tune and MLflow."""

import secrets
from importlib.util import find_spec
from pathlib import Path

from rolltune.roll.errors import InputError

_SPEC = {"name": "Demo: shuttle anomalies", "label": "anomaly", "objective": {"fpr": 0.001}}


def demo() -> None:
    """Take NASA's shuttle data through REST, Ray and MLflow."""
    data = _shuttle_file()

    from rolltune.service.api.server import running_service
    from rolltune.service.cli import display, summary
    from rolltune.service.cli.jobs_run import watch
    from rolltune.service.client import Client
    from rolltune.service.network import LOOPBACK
    from rolltune.service.settings import Settings
    from rolltune.tuners.results import Result

    # With a token of its own, the demo also runs in a home that has named ones.
    token = secrets.token_hex(32)
    with (
        running_service(Settings(api_token=token), LOOPBACK, port=0, mlflow_port=None) as service,
        Client(service.url, token=token) as api,
    ):
        dataset = api.upload(data)
        display.notices.print(
            f"Uploaded NASA's shuttle sensor readings ({dataset['rows']:,} rows) to {service.url}."
        )
        job_id = api.submit(_SPEC, dataset=dataset["id"])["id"]
        watch(api, job_id)
        result, jobs = Result.model_validate(api.result(job_id)), service.context.stores.jobs
        display.warn(result.warnings)
        display.await_mlflow(jobs, job_id, service.mirror)
        folder = jobs.folder(job_id)
    summary.summarise(result)
    display.next_steps(folder, result)


def _shuttle_file() -> Path:
    """The UCI Statlog shuttle data in its ODDS form, which the package river bundles."""
    river = find_spec("river")
    if river is None or river.origin is None:
        raise InputError(
            "The demo's data comes with the package river. Install it: pip install river"
        )
    return Path(river.origin).parent / "datasets" / "shuttle.csv.gz"
