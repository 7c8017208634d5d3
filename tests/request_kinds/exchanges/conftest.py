import pytest

from assistant.models import Request
from tests.support.exchanges import add_shirts, items


@pytest.fixture
def shirts(transactional_db):
    add_shirts()


@pytest.fixture
def exchange(ask):
    return lambda *wanted, number="1": ask("exchange_items", number, items=items(*wanted))


@pytest.fixture
def confirm(chat):
    return lambda card: chat.send("POST", f"/requests/{card['id']}/confirm", {}).json()


@pytest.fixture
def staff(agent, signed_in):
    """Opens a request's page or posts a decision on it, and gives the page that follows."""
    client = signed_in(agent)

    def decide(card, decision="", **form):
        page = f"/admin/assistant/request/{card['id']}/change/"
        form = {"decision": decision, "seen_cents": Request.objects.get(pk=card["id"]).amount_cents} | form
        return (client.post(page, form, follow=True) if decision else client.get(page)).text

    decide.client = client
    return decide
