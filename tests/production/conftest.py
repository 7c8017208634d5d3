import pytest

from tests.support.streams import OpenChat
from tests.support.waiting import eventually


@pytest.fixture
def shop(production, model):
    """With the scripted model. Whatever the test did to it, its audit log must verify afterwards."""
    production.environment |= model.environment
    yield production
    production.run("audit", "verify")
    assert "deadlock" not in production.postgresql.log


@pytest.fixture
def open_chat():
    pages = []

    def open_page(chat, email):
        pages.append(OpenChat(chat, email))
        eventually(lambda: pages[-1].nudges)
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
