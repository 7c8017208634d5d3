import gc
import os
import sqlite3
from collections import defaultdict
from contextlib import ExitStack, closing
from unittest.mock import patch

import pytest
from django.db import connection
from django.test import Client, TransactionTestCase
from django.utils import translation
from hypothesis import settings as hypothesis_settings

from assistant.config import environment
from assistant.harness import retries
from assistant.knowledge import embedders
from assistant.language.embedding import EmbedderUnavailable
from assistant.tools import REGISTRY
from assistant.tools.kinds import kind_tools
from tests.support.customers import Chat, token
from tests.support.databases import databases_for
from tests.support.embeddings import ScriptedEmbedder
from tests.support.environment import ON_POSTGRESQL, missing
from tests.support.mailbox import Mailbox
from tests.support.product import Product
from tests.support.production import Production
from tests.support.scripted import ScriptedModel
from tests.support.servers import PostgreSQL
from tests.support.shop import add_staff
from tests.support.tampering import empty_the_shop

gc.set_threshold(50_000)  # As the `comptoir` command does.
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)  # After pytest-django's, which would leave production's tests to the end.
def pytest_collection_modifyitems(items):
    engine = "postgresql" if ON_POSTGRESQL else "sqlite"
    scope = os.environ.get("COMPTOIR_TEST_SCOPE", "")
    items[:] = [item for item in items if engine in databases_for(item, scope)]
    # These mostly wait. At the start, the other run has work for the cores meanwhile.
    items.sort(key=lambda item: not item.nodeid.startswith("tests/production/"))


def pytest_terminal_summary(terminalreporter):
    """One line for each thing that this machine lacks. `-rs` lists the tests."""
    places = defaultdict(list)
    for report in terminalreporter.stats.get("skipped", []):
        places[report.longrepr[2].removeprefix("Skipped: ")].append(report.nodeid.partition("::")[0])
    if places:
        terminalreporter.section("skipped", yellow=True)
    for reason, files in sorted(places.items()):
        names = sorted(set(files))
        where = ", ".join(names) if len(names) <= 3 else f"{len(names)} files"
        terminalreporter.line(f"{reason}. Skipped {len(files)} in {where}.")


def pytest_collection_finish():
    gc.freeze()  # What is loaded by now lasts the whole run, so it is not worth scanning.


@pytest.fixture(autouse=True)
def no_language_left_active():
    """Django's middleware leaves a request's language active on its thread, which here is every test's."""
    yield
    translation.deactivate()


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
    with patch.object(TransactionTestCase, "_fixture_teardown", lambda _case: empty_the_shop()):
        yield


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """As `serve` does, keep a connection open: when its last one closes, SQLite writes its journal back."""
    with ExitStack() as stack:
        if not ON_POSTGRESQL:
            idle = stack.enter_context(closing(sqlite3.connect(connection.settings_dict["NAME"])))
            idle.execute("PRAGMA schema_version").fetchall()
        yield


@pytest.fixture
def model(settings, monkeypatch):
    monkeypatch.setattr(retries, "FIRST_BACKOFF_SECONDS", 0.01)
    monkeypatch.setattr(retries, "MOST_WAITS", 2)
    server = ScriptedModel()
    settings.MODEL, settings.MODEL_URL = "compatible:scripted", server.url
    yield server
    server.close()


@pytest.fixture(scope="session")
def sentence_model():
    """The real one, downloaded if need be."""
    try:
        embedders.LOCAL.wait()
    except EmbedderUnavailable:
        missing("the sentence model")
    return embedders.LOCAL


@pytest.fixture
def local_embedder(settings, sentence_model):
    """Tests run without an embedder unless they ask for one."""
    settings.EMBEDDER = "local"
    return sentence_model


@pytest.fixture
def mailbox(settings, monkeypatch):
    with closing(Mailbox()) as server:
        monkeypatch.setenv("EMAIL_URL", server.url)
        for name, value in environment.mail_server("EMAIL_URL").items():
            setattr(settings, name, value)
        settings.EMAIL_URL = server.url
        yield server


@pytest.fixture
def chat(transactional_db, model):
    return Chat()


@pytest.fixture
def returns_only(monkeypatch):
    """For what is pinned to the token or to the tool, so that a new request kind moves no pin."""
    for name in set(kind_tools()) - {"create_return_voucher"}:
        monkeypatch.delitem(REGISTRY, name)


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
def operator(signed_in):
    return signed_in(add_staff("operator", "Operators"))


@pytest.fixture
def admin(signed_in):
    return signed_in(add_staff("admin"))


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


@pytest.fixture
def endpoint(settings):
    """An embedder behind HTTP."""
    with closing(ScriptedEmbedder()) as server:
        settings.EMBEDDER, settings.EMBEDDER_URL = "compatible:first", server.url
        yield server
