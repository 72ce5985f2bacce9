"""The Prometheus metrics."""

import time
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPMethod

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rolltune.service.api.context import ServiceContext
from rolltune.service.store.errors import StoreUnavailable
from rolltune.service.store.schema import JobState


class Metrics(Collector):
    """The server's metrics. Gauges are read from the database and Ray, so replicas agree."""

    def __init__(self, context: ServiceContext) -> None:
        self._context = context
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)
        self.requests = Histogram(
            "rolltune_request_seconds",
            "Time until an answer begins.",
            ["method", "route", "status"],
            registry=self.registry,
        )

    def collect(self) -> Iterator[GaugeMetricFamily]:
        stored: list[GaugeMetricFamily] = []
        with suppress(StoreUnavailable):
            stored = self._of_the_database()
        yield from stored
        yield _gauge("database_up", "Whether the job database answers.", bool(stored))
        view = self._context.pools.view
        yield _gauge("ray_up", "Whether Ray can be used.", view is not None)
        if view:
            yield _gauge("nodes", "Ray nodes that have CPUs.", len(view.nodes))
            for kind in ("cpus", "gpus"):
                yield _gauge(kind, "In the cluster.", view.total(kind))
                yield _gauge(f"{kind}_busy", "Given to packs that are training.", view.busy(kind))

    def _of_the_database(self) -> list[GaugeMetricFamily]:
        stores = self._context.stores
        totals = stores.jobs.totals()
        jobs = GaugeMetricFamily("rolltune_jobs", "Stored jobs.", labels=["state"])
        for state in JobState:
            jobs.add_metric([state], sum(count for found, count, _ in totals if found == state))
        return [
            jobs,
            _gauge("trials", "Stored trials.", sum(trials for *_, trials in totals)),
            _gauge("mlflow_backlog", "Jobs not yet whole in MLflow.", stores.mirroring.backlog()),
        ]


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"rolltune_{name}", meaning, value=float(value))


class Timed:
    """Middleware that records each request's time until its response starts."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._requests = app, metrics.requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Unknown methods and paths share one label, which bounds the number of series.
                method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
                route = getattr(scope.get("route"), "path", "other")
                series = self._requests.labels(method, route, message["status"])
                series.observe(time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, timed)
