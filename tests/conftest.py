from contextlib import closing
from unittest.mock import patch

import pytest
from django.db import connection
from django.test import Client
from hypothesis import settings as hypothesis_settings

from assistant.harness import retries
from tests.support.customers import Chat, token
from tests.support.environment import ON_POSTGRESQL
from tests.support.product import Product
from tests.support.production import Production
from tests.support.scripted import ScriptedModel
from tests.support.servers import PostgreSQL
from tests.support.shop import add_staff
from tests.support.tampering import remove_guards

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_ignore_collect(collection_path):
    """These need PostgreSQL whatever the run, so one run is enough."""
    return True if collection_path.name == "production" and not ON_POSTGRESQL else None


@pytest.fixture(scope="session")
def postgresql():
    with closing(PostgreSQL()) as server:
        yield server


@pytest.fixture(scope="session")
def django_db_keepdb():
    return True  # Its whole folder is deleted anyway.


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if ON_POSTGRESQL:
        connection.settings_dict["PORT"] = request.getfixturevalue("postgresql").port
    operations, flush = type(connection.ops), type(connection.ops).execute_sql_flush

    def flush_unguarded(self, statements):
        remove_guards()  # They come back with the signal that follows each flush.
        flush(self, statements)

    with patch.object(operations, "execute_sql_flush", flush_unguarded):
        yield


@pytest.fixture
def model(settings, monkeypatch):
    monkeypatch.setattr(retries, "FIRST_BACKOFF_SECONDS", 0.01)
    server = ScriptedModel()
    settings.MODEL, settings.MODEL_URL = "compatible:scripted", server.url
    yield server
    server.close()


@pytest.fixture
def chat(transactional_db, model):
    return Chat()


@pytest.fixture
def agent(transactional_db):
    return add_staff("agent", "Agents")


@pytest.fixture
def signed_in(transactional_db):
    """Makes a client for a member of staff, or for a customer's address."""

    def client_for(who):
        client = Client()
        if isinstance(who, str):
            client.get("/chat/", {"token": token(who)})
        else:
            client.force_login(who)
        return client

    return client_for


@pytest.fixture
def embedded(tmp_path):
    with closing(Product(tmp_path)) as started:
        yield started


@pytest.fixture
def production(tmp_path, postgresql):
    with closing(Production(tmp_path, postgresql)) as started:
        yield started


@pytest.fixture
def product(request):
    """Embedded on the SQLite run; with Redis, a worker and beat on the PostgreSQL run."""
    return request.getfixturevalue("production" if ON_POSTGRESQL else "embedded")
