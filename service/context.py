"""What the routes work with."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import anyio
from fastapi import Depends, Request

from rolltune.service.forks import Answer, Fork
from rolltune.service.queue.pools import Pools
from rolltune.service.queue.runner import Runner
from rolltune.service.settings import Settings
from rolltune.service.store.stores import Stores
from rolltune.service.studies import StudySearches

_FORKS_AT_ONCE = min(os.cpu_count() or 1, 8) + 1


@dataclass(frozen=True)
class ServiceContext:
    """`mlflow_ui` is the UI's address, or the socket of one that only this server can reach."""

    stores: Stores
    study_searches: StudySearches
    pools: Pools
    runner: Runner
    mlflow_ui: str | Path | None
    stopping: threading.Event = field(default_factory=threading.Event)
    _forks: anyio.CapacityLimiter = field(
        default_factory=lambda: anyio.CapacityLimiter(_FORKS_AT_ONCE)
    )

    @property
    def settings(self) -> Settings:
        return self.stores.settings

    def mlflow_url(self, own_url: str) -> str | None:
        """Where a browser finds the UI. With a token, that is behind this server's login."""
        if self.mlflow_ui and self.settings.token:
            return own_url.rstrip("/") + "/mlflow"
        return str(self.mlflow_ui) if self.mlflow_ui else None

    def mlflow_url_for(self, job: Any, own_url: str) -> str | None:
        """None for a job that was sent to another store."""
        is_here = job.mlflow_destination == self.settings.mlflow_destination
        return self.mlflow_url(own_url) if is_here else None

    async def in_a_fork(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        """Requests that wait for their turn hold no thread, and so hold up no reader."""

        def call() -> Answer:
            return Fork("rolltune-table", self.settings, function, *arguments).answer()

        return await anyio.to_thread.run_sync(call, limiter=self._forks)


async def _of_request(request: Request) -> ServiceContext:
    return request.app.state.context


Context = Annotated[ServiceContext, Depends(_of_request)]
