from unittest.mock import patch

from alembic import command

from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database


def create_at_revision(home, revision):
    """Give the home an empty job database, as the migrations up to that revision make it."""
    upgrade = command.upgrade
    with patch.object(command, "upgrade", lambda config, _head: upgrade(config, revision)):
        open_database(Settings(home=home))
