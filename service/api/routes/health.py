"""Liveness and readiness. They need no token, so they give no detail."""

from fastapi import APIRouter, HTTPException

from rolltune.service.api.context import Context
from rolltune.service.store.errors import StoreUnavailable

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def liveness() -> dict[str, str]:
    """Answer 200 while the API is running, whatever the state of the database and Ray."""
    return {"status": "alive"}


@router.get("/readyz")
def readiness(context: Context) -> dict[str, str]:
    """Answer 200 if the database and Ray are up, and otherwise 503. MLflow is not checked."""
    try:
        context.stores.leases.any_is_held()
    except StoreUnavailable as error:
        raise HTTPException(503, "The job database does not answer.") from error
    if context.pools.view is None:
        raise HTTPException(503, "Ray is not up. GET /v1/cluster says why.")
    return {"status": "ready"}
