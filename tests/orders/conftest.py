import pytest

from orders.actions.changes import changed
from tests.orders.importing import run_on


@pytest.fixture
def announced():
    changes = []

    def listen(change, **_):
        changes.append(change)

    changed.connect(listen)
    yield changes
    changed.disconnect(listen)


@pytest.fixture
def run(tmp_path):
    def run(content, *flags):
        path = tmp_path / "orders.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run_on(path, *flags)

    return run
