"""Named tokens, and what each one's holder may do. Only a token's hash is stored."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from typing import Self

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from rolltune.roll.errors import InputError, suggest
from rolltune.service.store.database import Database
from rolltune.service.store.errors import Forbidden, QueueFull
from rolltune.service.store.schema import UNFINISHED, JobRow, TokenRow, now

_LONGEST_NAME = 100
_IS_LIVE = TokenRow.revoked_at.is_(None)


class Role(StrEnum):
    VIEWER = "viewer"
    MEMBER = "member"
    ADMIN = "admin"


@dataclass(frozen=True)
class Caller:
    """Whoever makes a request. Only the holder of a named token has a `name`."""

    name: str | None
    role: Role

    @classmethod
    def holding(cls, token: TokenRow) -> Self:
        return cls(token.name, Role(token.role))

    @property
    def may_submit(self) -> bool:
        return self.role != Role.VIEWER

    def may_change(self, owner: str | None) -> bool:
        return self.role == Role.ADMIN or (self.may_submit and owner == self.name)

    def require_own(self, kind: str, owner: str | None) -> None:
        if not self.may_change(owner):
            able = "an admin" if owner is None else f"its owner, {owner}, or an admin"
            raise Forbidden(f"Only {able} may change this {kind}.")

    def standing(self, priority: int) -> int:
        """A job's priority against other owners' jobs. A member may give way, but not pass."""
        return priority if self.role == Role.ADMIN else min(priority, 0)


# The holder of ROLLTUNE_API_TOKEN, and anyone on a server that needs no token.
NAMELESS_ADMIN = Caller(None, Role.ADMIN)


def digest_of(secret: bytes) -> str:
    # A fast hash is enough, since what we store it for is 256 random bits.
    return sha256(secret).hexdigest()


class TokenStore:
    """`are_in_use` is as of the last `refresh`. Revoking every token does not end their use."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.are_in_use = False

    def refresh(self) -> None:
        if not self.are_in_use:
            with self._database() as session:
                if session.scalar(select(TokenRow.name).limit(1)) is not None:
                    self.are_in_use = True

    def add(self, name: str, role: Role, max_jobs: int | None = None) -> str:
        """Return the new token. A revoked one's name may be used again, and still owns its work."""
        if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and name == name.strip()):
            raise InputError(
                f"NAME: Give 1 to {_LONGEST_NAME} printable characters, and no outer spaces."
            )
        token = f"rt_{secrets.token_hex(32)}"
        row = TokenRow(name=name, role=role, digest=digest_of(token.encode()), max_jobs=max_jobs)
        try:
            with self._database.begin() as session:
                session.execute(delete(TokenRow).where(TokenRow.name == name, ~_IS_LIVE))
                session.add(row)
        except IntegrityError:
            raise InputError(f"NAME: {name!r} has a token. Revoke that one first.") from None
        return token

    def revoke(self, name: str) -> None:
        if name not in (names := [row.name for row in self.all()]):
            hint = suggest(name, names) if names else "There are no named tokens."
            raise InputError(f"NAME: {name!r} has no token. {hint}")
        with self._database.begin() as session:
            chosen = update(TokenRow).where(TokenRow.name == name, _IS_LIVE)
            session.execute(chosen.values(revoked_at=now()))

    def all(self) -> Sequence[TokenRow]:
        with self._database() as session:
            return session.scalars(select(TokenRow).order_by(TokenRow.name)).all()

    def with_digest(self, digest: str) -> TokenRow | None:
        return self._live(TokenRow.digest == digest)

    def named(self, name: str) -> TokenRow | None:
        return self._live(TokenRow.name == name)

    def check_cap(self, owner: str | None, more: int) -> None:
        if owner is not None:
            with self._database() as session:
                check_cap(session, owner, more)

    def _live(self, condition: ColumnElement[bool]) -> TokenRow | None:
        with self._database() as session:
            return session.scalar(select(TokenRow).where(condition, _IS_LIVE))


def check_cap(session: Session, owner: str | None, more: int = 0) -> None:
    """Refuse if the owner's unfinished jobs, and `more`, are past their token's cap."""
    # The lock makes an owner's submissions count each other's jobs.
    capped = select(TokenRow.max_jobs).where(TokenRow.name == owner).with_for_update()
    if owner is None or (cap := session.scalar(capped)) is None:
        return
    unfinished = select(func.count()).where(JobRow.owner == owner, JobRow.state.in_(UNFINISHED))
    if (count := session.execute(unfinished).scalar_one() + more) > cap:
        way_out = "Wait for some to end, or cancel them." if more <= cap else "Make it smaller."
        raise QueueFull(
            f"{owner} may have {cap:,} unfinished job(s), and this would make {count:,}. "
            f"Each of a sweep's jobs counts. {way_out}"
        )
