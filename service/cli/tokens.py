"""`rolltune tokens`: its commands and flags."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from rolltune.service.cli import options

if TYPE_CHECKING:
    from rolltune.service.store.tokens import TokenStore

app = Typer(
    help="""Give people access to a server. Set its ROLLTUNE_HOME or ROLLTUNE_DATABASE_URL.

    \b
    Examples:
      rolltune tokens add ana --role member --max-jobs 20
      rolltune tokens revoke ana
    """,
    no_args_is_help=True,
    rich_markup_mode=None,
)

_Name = Annotated[str, Argument(metavar="NAME", help="Whose token it is. Their work bears it.")]
_LISTED = "name", "role", "max_jobs", "created_at", "revoked_at"


@app.command()
def add(
    name: _Name,
    role: Annotated[
        Literal["viewer", "member", "admin"],
        Option(help="A viewer reads, a member also submits, and an admin changes anyone's work."),
    ],
    max_jobs: Annotated[
        int | None, Option(metavar="N", min=1, max=10**9, help="A cap on their unfinished jobs.")
    ] = None,
) -> None:
    """Make a token, and print it. From then on, the server needs one for every request."""
    from rolltune.service.settings import Settings
    from rolltune.service.store.tokens import Role

    print(_tokens().add(name, Role(role), max_jobs))
    place = "ROLLTUNE_DATABASE_URL" if (settings := Settings()).database_url else settings.home
    print(
        f"That is {name}'s token for the server on {place}. It is shown only once.", file=sys.stderr
    )


@app.command("list")
def list_tokens(as_json: options.AsJson = False) -> None:
    """List the tokens' names, roles and caps."""
    from rich import box
    from rich.table import Table

    from rolltune.service.cli import display

    rows = _tokens().all()
    if as_json:
        listed = [{key: getattr(row, key) for key in _LISTED} for row in rows]
        print(json.dumps(listed, indent=2, default=lambda time: time.isoformat()))
        return
    table = Table("Name", "Role", "Most jobs", "Added", "Revoked", box=box.SIMPLE_HEAD)
    table.show_edge = False
    for row in rows:
        days = (f"{t.astimezone():%Y-%m-%d}" if t else "" for t in (row.created_at, row.revoked_at))
        table.add_row(row.name, row.role, str(row.max_jobs or ""), *days)
    display.output.print(table if rows else "There are no named tokens.")


@app.command()
def revoke(name: _Name) -> None:
    """End a token and its logins at once, on every replica. Its jobs go on."""
    _tokens().revoke(name)
    print(f"The token of {name} is revoked.")


def _tokens() -> "TokenStore":
    from rolltune.service.settings import Settings
    from rolltune.service.store.database import open_database
    from rolltune.service.store.tokens import TokenStore

    return TokenStore(open_database(Settings()))
