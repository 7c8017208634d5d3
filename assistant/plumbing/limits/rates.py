import math
import unicodedata
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.models import OpenStream, Tally
from assistant.plumbing import jobs
from assistant.plumbing.limits.keys import key_of, network_of
from orders import sql
from orders.mailboxes import mailbox

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
LOGIN_WINDOW = timedelta(minutes=15)
# For one name from anywhere, and one address with any name: wider, so that staff are hard to lock out.
WIDE_LOGIN_FACTOR = 5
WRONG_CODES, WRONG_CODES_A_DAY = 5, 20  # For one account, from anywhere. The first is in LOGIN_WINDOW.
GUEST_MESSAGES = 5  # An hour, for each guest that a network is allowed.
CODES_AN_HOUR, CODES_A_DAY = 5, 10
SHOP_LOOKUPS = 10
SHOP_LOOKUP_WINDOW = timedelta(minutes=10)
REFUSED_TOKENS = 60  # A minute, from one network.
TOKEN_PROPOSALS = 30  # An hour, from one token to one customer.
CARDS_PER_CUSTOMER = 60
SUGGESTIONS_A_MINUTE, SUGGESTIONS_AN_HOUR = 10, 120  # For one member of staff.
DOWNLOADS = 3  # An hour, of one customer's own data.
FILES_PER_CUSTOMER = 60  # All of these in an hour.
FILES_PER_GUEST = 12
GUEST_FILES_PER_NETWORK = 30
GUEST_KILOBYTES = 500_000  # From all guests together, since anyone can be a guest any number of times.


class LimitReached(Exception):
    """The message is translated, for whoever is being slowed down."""

    def __init__(self, message: str, retry_after_seconds: int) -> None:
        super().__init__(message)
        self.headers = {"Retry-After": str(retry_after_seconds)}


def count_message(owner: object, address: str) -> None:
    limits = {key_of("messages", owner): settings.MESSAGES_PER_CUSTOMER}
    if address:
        limits[key_of("messages from", network_of(address))] = settings.MESSAGES_PER_ADDRESS
    _count(
        limits,
        MINUTE,
        _("That is a lot of messages at once. Please wait a minute, then send this one again."),
    )


def count_conversation(owner: object) -> None:
    limits = {key_of("conversations", owner): settings.MESSAGES_PER_CUSTOMER}
    _count(limits, MINUTE, _("That is a lot of new conversations at once. Please wait a minute."))


def count_guest(address: str) -> None:
    limits = {key_of("guests from", network_of(address)): settings.GUESTS_PER_ADDRESS}
    _count(limits, HOUR, _("Too many chats were opened from your network. Please try again in an hour."))


def count_guest_message(address: str) -> None:
    """By network, since anyone can become a new guest."""
    limits = {
        key_of("guest messages from", network_of(address)): settings.GUESTS_PER_ADDRESS * GUEST_MESSAGES
    }
    _count(limits, HOUR, _("Too many messages came from your network. Please try again in an hour."))


@transaction.atomic(savepoint=False)
def count_code(email: str, address: str) -> None:
    """It spares the mailbox, and leaves whoever guesses 30 chances in a million a day."""
    inbox = _inbox_of(email)
    message = _("Too many codes were asked for. Please try again later, or ask for a person.")
    hourly = {
        key_of("codes to", inbox): CODES_AN_HOUR,
        key_of("codes from", network_of(address)): settings.CODES_PER_ADDRESS,
    }
    _count(hourly, HOUR, message)
    _count({key_of("codes today to", inbox): CODES_A_DAY}, 24 * HOUR, message)


def forget_codes(email: str) -> None:
    """For an erasure: with the secret key, these rows would confirm the address."""
    keys = [key_of(name, _inbox_of(email)) for name in ("codes to", "codes today to")]
    Tally.objects.filter(key__in=keys).delete()


def _inbox_of(email: str) -> tuple[str, str]:
    name, _at, domain = mailbox(email).rpartition("@")
    return name.partition("+")[0].replace(".", ""), domain  # Many servers deliver all these as one.


def count_shop_lookup(customer_id: int) -> None:
    message = _("That is a lot of orders to look for. Please wait a few minutes.")
    _count({key_of("shop lookups", customer_id): SHOP_LOOKUPS}, SHOP_LOOKUP_WINDOW, message)


@transaction.atomic
def count_files(count: int, customer_id: int | None, conversation_id: UUID, address: str) -> None:
    network = network_of(address)
    if customer_id:
        limits = {key_of("files", customer_id): FILES_PER_CUSTOMER}
        limits[key_of("files from", network)] = settings.FILES_PER_ADDRESS
    else:
        limits = {key_of("guest files", conversation_id): FILES_PER_GUEST}
        limits[key_of("guest files from", network)] = GUEST_FILES_PER_NETWORK
    _count(limits, HOUR, _("That is a lot of files. Please try again in an hour."), count)


def count_guest_storage(size_bytes: int) -> None:
    message = _("Guests cannot send files just now. Please confirm your e-mail address first.")
    _count({key_of("guest storage"): GUEST_KILOBYTES}, HOUR, message, math.ceil(size_bytes / 1000))


def count_card(customer_id: int) -> None:
    message = _("You have started or changed a lot of returns. Try again in an hour, or ask for a person.")
    _count({key_of("cards", customer_id): CARDS_PER_CUSTOMER}, HOUR, message)


@transaction.atomic
def count_suggestion(asker: object) -> None:
    message = _("That is a lot of suggestions at once. Please wait a minute.")
    _count({key_of("suggestions", asker): SUGGESTIONS_A_MINUTE}, MINUTE, message)
    message = _("That is a lot of suggestions. Please try again in an hour.")
    _count({key_of("suggestions this hour", asker): SUGGESTIONS_AN_HOUR}, HOUR, message)


def count_download(customer_id: int) -> None:
    message = _("You have just downloaded your data several times. Please try again in an hour.")
    _count({key_of("downloads", customer_id): DOWNLOADS}, HOUR, message)


def count_withdrawal(address: str) -> None:
    """By network alone: a limit by e-mail would let a stranger use up someone's right."""
    limits = {key_of("withdrawals from", network_of(address)): settings.WITHDRAWALS_PER_ADDRESS}
    message = _("Too many statements came from your network. Try again in an hour, or write to the shop.")
    _count(limits, HOUR, message)


def count_token_request(token_id: int) -> None:
    limits = {key_of("token requests", token_id): settings.REQUESTS_PER_TOKEN}
    _count(limits, MINUTE, _("This token has made too many requests. Please wait a minute."))


def count_refused_token(address: str) -> None:
    """Counted once refused, so that a stale client never locks out a good one beside it."""
    limits = {key_of("refused tokens from", network_of(address)): REFUSED_TOKENS}
    _count(limits, MINUTE, _("Too many wrong tokens came from your network. Please wait a minute."))


def count_token_proposal(token_id: int, customer_id: int) -> None:
    limits = {key_of("token proposals", token_id, customer_id): TOKEN_PROPOSALS}
    _count(limits, HOUR, _("That is a lot of proposals for one customer. Please try again in an hour."))


def count_login(username: str, address: str) -> None:
    """Count before the password is checked, so that attempts made at the same moment all count."""
    message = _("Too many attempts to sign in. Please wait 15 minutes, then try again.")
    _count(_login_limits(username, address), LOGIN_WINDOW, message)


def forgive_login(username: str, address: str) -> None:
    _forgive(*_login_limits(username, address))


@transaction.atomic
def count_second_factor(account: object) -> None:
    """It leaves whoever has the password 60 chances in a million a day. Nobody else can use it up."""
    message = _("Too many wrong codes today. Try again in 24 hours, or ask an administrator for a reset.")
    _count({key_of("wrong codes today", account): WRONG_CODES_A_DAY}, 24 * HOUR, message)
    message = _("Too many wrong codes. Please wait 15 minutes, then try again.")
    _count({key_of("wrong codes", account): WRONG_CODES}, LOGIN_WINDOW, message)


def forgive_second_factor(account: object) -> None:
    _forgive(key_of("wrong codes today", account), key_of("wrong codes", account))


@jobs.chore
@transaction.atomic
def forget_lapsed() -> None:
    for table in (Tally, OpenStream):
        # Rows in use are skipped: waiting for one while holding another could deadlock with a counter.
        lapsed = table.objects.filter(until__lt=timezone.now()).select_for_update(skip_locked=True)
        table.objects.filter(pk__in=lapsed.values("pk")).delete()


def _forgive(*keys: str) -> None:
    for key in keys:
        Tally.objects.filter(key=key, count__gt=0).update(count=F("count") - 1)


def _login_limits(username: str, address: str) -> dict[str, int]:
    name, network = unicodedata.normalize("NFKC", username[:1000].strip()), network_of(address)
    return {
        key_of("logins", name, network): settings.LOGIN_ATTEMPTS,
        key_of("logins as", name): settings.LOGIN_ATTEMPTS * WIDE_LOGIN_FACTOR,
        key_of("logins from", network): settings.LOGIN_ATTEMPTS * WIDE_LOGIN_FACTOR,
    }


@transaction.atomic(savepoint=False)
def _count(limits: dict[str, int], window: timedelta, message: str, amount: int = 1) -> None:
    """All or nothing: what one limit refuses uses up no other."""
    now = timezone.now()
    for key, limit in limits.items():
        counted = Tally(key=key, count=amount, until=now + window)
        if amount > limit or not _add_if_there_is_room(counted, limit, now):
            open_tally = Tally.objects.filter(key=key, until__gt=now).first() or counted
            raise LimitReached(message, math.ceil((open_tally.until - now).total_seconds()))


def _add_if_there_is_room(counted: Tally, limit: int, now: datetime) -> bool:
    """A tally whose window has ended starts again."""
    upsert = """INSERT INTO assistant_tally (key, count, until) VALUES (%s, %s, %s)
        ON CONFLICT (key) DO UPDATE SET
        count = excluded.count + CASE WHEN assistant_tally.until > %s THEN assistant_tally.count ELSE 0 END,
        until = CASE WHEN assistant_tally.until > %s THEN assistant_tally.until ELSE excluded.until END
        WHERE assistant_tally.until <= %s OR assistant_tally.count + excluded.count <= %s RETURNING key"""
    as_stored = Tally._meta.get_field("until").get_db_prep_value
    until, at = as_stored(counted.until, connection), as_stored(now, connection)
    return bool(sql.rows(upsert, counted.key, counted.count, until, at, at, at, limit))
