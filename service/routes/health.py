"""Liveness and readiness."""

from fastapi import APIRouter, HTTPException
from sqlalchemy.exc import SQLAlchemyError

from rolltune.roll.errors import RolltuneError
from rolltune.service.context import Context

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def liveness() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/readyz")
def readiness(context: Context) -> dict[str, str]:
    """200 once a job could start. MLflow is not needed for that."""
    try:
        context.jobs.next_to_run()
        if context.ray_address() is None:
            raise HTTPException(503, "Ray is starting.")
    except SQLAlchemyError as error:
        raise HTTPException(503, "The job database does not answer.") from error
    except RolltuneError as error:
        raise HTTPException(503, "Ray has stopped. Restart the server.") from error
    return {"status": "ready"}
