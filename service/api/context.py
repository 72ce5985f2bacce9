"""The server's shared objects, which FastAPI injects into the routes."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request

from rolltune.service.queue.pools import Pools
from rolltune.service.queue.runner import Runner
from rolltune.service.queue.waits import Waits
from rolltune.service.settings import Settings
from rolltune.service.store.stores import Stores
from rolltune.service.work.forks import Forks
from rolltune.service.work.searcher_pool import SearcherPool
from rolltune.service.work.warm_models import WarmModels


@dataclass
class ServiceContext:
    """The stores, processes and job queue of one running server.

    `mlflow_ui` is the MLflow UI's URL, or its Unix socket if only this server may reach it.
    """

    stores: Stores
    forks: Forks
    searchers: SearcherPool
    models: WarmModels
    pools: Pools
    runner: Runner
    mlflow_ui: str | Path | None
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def settings(self) -> Settings:
        return self.stores.settings

    def waits(self) -> Waits:
        return Waits(self.stores, self.pools, self.runner)

    def mlflow_url(self, own_url: str) -> str | None:
        """The MLflow UI's URL for a browser. With a token, that is this server's reverse proxy."""
        if self.mlflow_ui and self.stores.needs_token():
            return own_url.rstrip("/") + "/mlflow"
        return str(self.mlflow_ui) if self.mlflow_ui else None

    def mlflow_url_for(self, job: Any, own_url: str) -> str | None:
        """The MLflow UI's URL, or None if the job was logged to another MLflow store."""
        is_here = job.mlflow_destination == self.settings.mlflow_destination
        return self.mlflow_url(own_url) if is_here else None


async def _of_request(request: Request) -> ServiceContext:
    return request.app.state.context


Context = Annotated[ServiceContext, Depends(_of_request)]
