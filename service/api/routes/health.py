"""Liveness and readiness. They need no token, so they give no detail."""

from fastapi import APIRouter, HTTPException

from rolltune.service.api.context import Context
from rolltune.service.store.errors import StoreUnavailable

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def liveness() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/readyz")
def readiness(context: Context) -> dict[str, str]:
    """200 once the database and Ray answer. MLflow is not needed."""
    try:
        context.stores.leases.any_is_held()
    except StoreUnavailable as error:
        raise HTTPException(503, "The job database does not answer.") from error
    if context.pools.view is None:
        raise HTTPException(503, "Ray is not up. GET /v1/cluster says why.")
    return {"status": "ready"}
