import pytest

from orders.actions.changes import changed


@pytest.fixture
def announced():
    changes = []

    def listen(change, **_):
        changes.append(change)

    changed.connect(listen)
    yield changes
    changed.disconnect(listen)
