from unittest.mock import Mock

from rolltune.service.api.app import create_app
from rolltune.service.store.stores import open_stores


def app_without_queue(settings, **context):
    """The API on real stores, for requests that need no Ray and no fork."""
    return create_app(Mock(settings=settings, stores=open_stores(settings), **context))
