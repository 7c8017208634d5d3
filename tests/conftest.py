import pytest
from django.test import Client
from hypothesis import settings as hypothesis_settings

from tests.support.customers import Chat, token
from tests.support.product import Product
from tests.support.scripted import ScriptedModel
from tests.support.shop import add_staff

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def model(settings):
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
def product(tmp_path):
    started = Product(tmp_path)
    yield started
    started.close()
