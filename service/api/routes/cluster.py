"""The state of the cluster, for people and for Prometheus."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.responses import PlainTextResponse

from rolltune.service.api.context import Context, ServiceContext

router = APIRouter(tags=["cluster"])


class ClusterNode(BaseModel):
    """`name` is a trial's `node`. `problem` says why the node is not used, if it is not."""

    name: str
    address: str
    cpus: float
    gpus: float
    problem: str | None


class Cluster(BaseModel):
    """`problem` says why Ray cannot be used, if it cannot. Busy are those that train a pack."""

    embedded: bool
    problem: str | None = None
    nodes: list[ClusterNode] = []
    cpus: float = 0
    gpus: float = 0
    cpus_busy: float = 0
    gpus_busy: float = 0
    default_gpus: float


def describe_cluster(context: ServiceContext) -> Cluster:
    known = {"embedded": context.pools.is_embedded, "default_gpus": context.settings.default_gpus}
    if (view := context.pools.view) is None:
        return Cluster.model_validate(known | {"problem": context.pools.trouble})
    refusals = dict(refusal for claim in view.claims for refusal in claim.refusals)
    nodes = [vars(node) | {"problem": refusals.get(node.name)} for node in view.nodes]
    for kind in ("cpus", "gpus"):
        known |= {kind: view.total(kind), f"{kind}_busy": view.busy(kind)}
    return Cluster.model_validate(known | {"nodes": nodes})


@router.get("/v1/cluster")
async def get_cluster(context: Context) -> Cluster:
    """The Ray nodes that have CPUs."""
    return describe_cluster(context)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(request: Request) -> Response:
    """In Prometheus's text format."""
    return Response(
        generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST
    )
