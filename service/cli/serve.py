"""`rolltune serve`."""

import sys
import time
from contextlib import suppress
from typing import Annotated

from typer import Option


def serve(
    host: Annotated[str, Option(help="Beyond loopback, it needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    mlflow_port: Annotated[
        int, Option(min=0, max=65535, help="On loopback. With a token, the UI is at /mlflow.")
    ] = 5000,
) -> None:
    """Run the REST API, Ray and the MLflow UI until stopped.

    Open the API's address in a browser to start and follow jobs.

    \b
    Example:
      rolltune serve --port 8080
    """
    from rolltune.service.api.server import running_service
    from rolltune.service.settings import Settings

    settings = Settings()
    with suppress(KeyboardInterrupt), running_service(settings, host, port, mlflow_port) as service:
        print(f"API:     {service.url}", file=sys.stderr)
        print(f"MLflow:  {service.context.mlflow_url(service.url)}", file=sys.stderr)
        print(f"Docs:    {service.url}/docs", file=sys.stderr)
        print(f"Home:    {settings.home}", file=sys.stderr)
        while True:
            service.supervise()
            time.sleep(0.5)
