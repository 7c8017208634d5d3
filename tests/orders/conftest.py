import pytest

from orders.actions.changes import changed_together
from tests.orders.importing import run_on


@pytest.fixture
def announced():
    heard = []

    def listen(changes, **_):
        heard.extend(changes)

    changed_together.connect(listen)
    yield heard
    changed_together.disconnect(listen)


@pytest.fixture
def run(tmp_path):
    def run(content, *flags):
        path = tmp_path / "orders.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run_on(path, *flags)

    return run
