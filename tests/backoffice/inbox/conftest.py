import pytest

from tests.support.scripted import call
from tests.support.shop import add_staff
from tests.support.staff import shown_version


@pytest.fixture
def colleague(transactional_db):
    return add_staff("sam", "Agents")


@pytest.fixture
def desk(agent, signed_in):
    return signed_in(agent)


@pytest.fixture
def page(chat):
    return f"/admin/assistant/conversation/{chat.id}/change/"


@pytest.fixture
def handed_off(chat, model):
    model.will(call("handoff", reason="Wants a person."))
    chat.say("A person, please.")


@pytest.fixture
def news_on():
    """Asks for a page as its script does, with the version that it was last sent."""

    def watch(client, address):
        shown = shown_version(client.get(address))
        return lambda: client.get(address, headers=shown)

    return watch
