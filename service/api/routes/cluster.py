"""The state of the cluster, for people and for Prometheus."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.responses import PlainTextResponse

from rolltune.service.api.context import Context, ServiceContext
from rolltune.tuners.executors.gpu_offer import GpuOffer

router = APIRouter(tags=["cluster"])


class ClusterNode(BaseModel):
    """A Ray node. Trials give its `name` as their `node`. If it is unused, `problem` says why."""

    name: str
    address: str
    cpus: float
    gpus: float
    problem: str | None


class Cluster(BaseModel):
    """The Ray cluster's nodes and resources. If Ray cannot be used, `problem` says why.

    `cpus_busy` and `gpus_busy` count those that are training models now. `default_gpus` is the
    share of a GPU for the tasks that gain from one, in jobs that say nothing about GPUs.
    """

    embedded: bool
    problem: str | None = None
    nodes: list[ClusterNode] = []
    cpus: float = 0
    gpus: float = 0
    cpus_busy: float = 0
    gpus_busy: float = 0
    default_gpus: float


def describe_cluster(context: ServiceContext) -> Cluster:
    share = GpuOffer(context.settings.default_gpus).share
    known = {"embedded": context.pools.is_embedded, "default_gpus": share}
    if (view := context.pools.view) is None:
        return Cluster.model_validate(known | {"problem": context.pools.trouble})
    nodes = [vars(node) | {"problem": view.refusals.get(node.name)} for node in view.nodes]
    for kind in ("cpus", "gpus"):
        known |= {kind: view.total(kind), f"{kind}_busy": view.busy(kind)}
    return Cluster.model_validate(known | {"nodes": nodes})


@router.get("/v1/cluster")
async def get_cluster(context: Context) -> Cluster:
    """Describe the Ray cluster: the nodes that have CPUs, and how many CPUs and GPUs are busy."""
    return describe_cluster(context)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(request: Request) -> Response:
    """Return the server's metrics in Prometheus's text format."""
    content = generate_latest(request.app.state.metrics.registry)
    return Response(content, media_type=CONTENT_TYPE_LATEST)
