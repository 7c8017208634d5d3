"""What can go wrong with a shop. Staff read the messages, so they hold no secret and no address."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

WRONG_SHAPE = (LookupError, TypeError, AttributeError, ValueError, ArithmeticError)


class ShopError(Exception):
    """A call to the shop failed. Unless a subclass says otherwise, only a person can mend the cause."""


class ShopUnavailable(ShopError):
    """The shop is down, slow or busy. Trying again later may work."""


class ShopFault(ShopUnavailable):
    """The shop broke on this request, perhaps because of one order in it."""


class ShopUnreached(ShopUnavailable):
    """No part of the request left this machine, so the shop cannot have acted on it."""


class ShopBusy(ShopUnavailable):
    def __init__(self, wait_seconds: float) -> None:
        super().__init__(_("The shop is limiting requests, and asks us to wait."))
        self.wait_seconds = wait_seconds


class BadSignature(Exception):
    """A webhook is not signed with the secret. The message is for its sender."""


def other_terms() -> ShopError:
    return ShopError(_("The shop has this code on other terms. Delete it there, then try again."))


@contextmanager
def expecting_documented_answers() -> Iterator[None]:
    try:
        yield
    except WRONG_SHAPE:
        raise ShopFault(_("The shop's answer is not in the documented form.")) from None
