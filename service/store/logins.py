"""Browsers' logins. Each is a random cookie, of which only a hash is stored."""

import hmac
import secrets
from datetime import timedelta

from sqlalchemy import delete, select

from rolltune.service.store.database import Database
from rolltune.service.store.schema import LoginRow, now
from rolltune.service.store.tokens import digest_of

LOGIN_LIFE = timedelta(days=7)


class LoginStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str | None, token_digest: str) -> str:
        """Return the cookie for a browser that has shown this token."""
        cookie = secrets.token_urlsafe(32)
        row = LoginRow(
            digest=digest_of(cookie.encode()),
            name=name,
            proof=_proof(cookie, token_digest),
            expires_at=now() + LOGIN_LIFE,
        )
        with self._database.begin() as session:
            session.execute(delete(LoginRow).where(LoginRow.expires_at < now()))
            session.add(row)
        return cookie

    def find(self, cookie: str) -> LoginRow | None:
        is_it = LoginRow.digest == digest_of(cookie.encode()), LoginRow.expires_at > now()
        with self._database() as session:
            return session.scalar(select(LoginRow).where(*is_it))

    def end(self, cookie: str) -> None:
        with self._database.begin() as session:
            session.execute(delete(LoginRow).where(LoginRow.digest == digest_of(cookie.encode())))


def was_made_with(login: LoginRow, cookie: str, token_digest: str) -> bool:
    return hmac.compare_digest(login.proof, _proof(cookie, token_digest))


def _proof(cookie: str, token_digest: str) -> str:
    # Keyed by the cookie, so that the database is no help in guessing a weak ROLLTUNE_API_TOKEN.
    return hmac.new(cookie.encode(), token_digest.encode(), "sha256").hexdigest()
