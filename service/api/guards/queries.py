"""Refuses a query parameter that the route would ignore."""

from collections.abc import Iterator

from fastapi import HTTPException, Request
from fastapi.dependencies.models import Dependant

from rolltune.roll.errors import suggest


async def refuse_ignored_parameters(request: Request) -> None:
    """A dependency for every route. Otherwise a misspelt filter would return everything."""
    if not (request.scope["query_string"] and request.scope["path"].startswith("/v1/")):
        return
    known = list(dict.fromkeys(_parameters(request.scope["route"].dependant)))
    for name, value in request.query_params.multi_items():
        if name not in known:
            hint = suggest(name, known) if known else "This route takes none."
            raise HTTPException(422, f"Unknown query parameter {name!r}. {hint}")
        if value != request.query_params[name]:
            raise HTTPException(422, f"{name}: Give this query parameter one value, not several.")


def _parameters(dependant: Dependant) -> Iterator[str]:
    yield from (field.alias for field in dependant.query_params)
    for dependency in dependant.dependencies:
        yield from _parameters(dependency)
