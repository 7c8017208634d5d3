import pytest

from orders.actors import Actor


@pytest.fixture
def staff(agent):
    return Actor("staff", agent.pk)


@pytest.fixture
def public(settings):
    settings.PUBLIC_URL = "https://help.example.com"
    return settings.PUBLIC_URL
