from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from assistant.plumbing.jobs import GiveUp, TryAgain
from orders.actions.connections import record_error
from orders.connectors.errors import ShopBusy, ShopError, ShopUnavailable
from orders.models import Connection


@contextmanager
def failing_the_job(connection: Connection) -> Iterator[None]:
    """Show a shop's error on its connection, and retry the job if the error may pass."""
    try:
        yield
    except ShopBusy as busy:
        raise TryAgain(str(busy), after=timedelta(seconds=busy.wait_seconds)) from None
    except ShopError as error:
        record_error(connection, str(error))
        raise (TryAgain if isinstance(error, ShopUnavailable) else GiveUp)(str(error)) from None
