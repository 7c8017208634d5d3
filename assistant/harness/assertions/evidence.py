"""What a reply may rest on: what the model was shown, and the requests as they stand."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from typing import Any

from django.db.models import Q, prefetch_related_objects
from django.utils import timezone

from assistant.harness.assertions.changes import changes_in
from assistant.harness.assertions.figures import amounts_in, currencies_in, days_in, delays_in, numbers_in
from assistant.harness.assertions.grants import Grant, Stage, Thing, grants_in, last_thing
from assistant.harness.assertions.offers import Offer, offers_in
from assistant.harness.assertions.sentences import Sentence, plain, sentences_of
from assistant.harness.prompts import EXAMPLES_TITLE
from assistant.language.llm.types import (
    CustomerMessage,
    Fact,
    Message,
    Prompt,
    Reply,
    ToolResult,
    once_per_message,
)
from assistant.language.words import STOP_WORDS, stem
from assistant.models import Conversation, Request, Rules
from assistant.tools import REGISTRY
from assistant.tools.kinds import kind_of, kind_tools
from assistant.tools.sums import ADDED, TAKEN_OFF
from orders.models import Line, Order, Voucher
from orders.money import from_cents, share_of_units
from orders.progress import AMOUNTS, progress_of

REQUESTS_READ = 50
_OUR_RECORDS = {"list_orders", "lookup_order", "withdraw_proposal", "calculate"}
_NOT_MONEY = re.compile(r"line|quantity|number|sku|(?:^|_)id$|code|count|page|older")
_DECIMAL = re.compile(r"\d{1,12}(?:\.\d{1,3})?")
_NOT_DONE = re.compile(
    r"able|eligib|polic|max|limit|\b(?:no|none|not|false|pending|refused|denied|declined|failed|0\.?0*)$"
)
_NO_NAMES = {"card", "carte", "return", "retour", "item", "article", *STOP_WORDS["en"], *STOP_WORDS["fr"]}
_STAGES: dict[str, Stage] = {
    Request.State.PROPOSED: Stage.PROPOSED,
    Request.State.AWAITING_APPROVAL: Stage.CONFIRMED,
    Request.State.UNDER_WAY: Stage.GRANTED,
    Request.State.COMPLETED: Stage.GRANTED,
}


class Voice(Enum):
    CUSTOMER = auto()
    STAFF = auto()
    SHOP = auto()  # Its help, rules and notice: true in general, and of no order in particular.
    RECORDS = auto()
    OUTSIDE = auto()  # The shop's own tools and servers, whose fields we do not know.


@dataclass(frozen=True)
class Standing:
    """How far a request, or a refund made in the shop, has come."""

    stage: Stage
    things: frozenset[Thing]
    amounts: frozenset[Decimal]
    names: frozenset[str]  # The words that single it out: its order's number and its code.
    goods: frozenset[str] = frozenset()
    order_goods: frozenset[str] = frozenset()
    request: Request | None = None
    is_here: bool = False  # Made or shown in this conversation.
    difference: Decimal | None = None  # Of an exchange, without its sign.


class Evidence:
    def __init__(self, prompt: Prompt, conversation: Conversation, rules: Rules) -> None:
        self._prompt, self._conversation, self._rules = prompt, conversation, rules
        self.today = timezone.localdate()

    @cached_property
    def _fields(self) -> dict[Voice, list[tuple[str, Any]]]:
        fields = defaultdict(list, {Voice.SHOP: [("", self._prompt.system.partition(EXAMPLES_TITLE)[0])]})
        for message in self._prompt.messages:
            for voice, leaves in _leaves_by_voice(message):
                fields[voice] += leaves
        return fields

    def texts(self, *voices: Voice) -> list[str]:
        return [value for voice in voices for _key, value in self._fields[voice] if isinstance(value, str)]

    def _amounts(self, *voices: Voice) -> set[Decimal]:
        amounts = {each.value for text in self.texts(*voices) for each in amounts_in(plain(text))}
        for key, value in (field for voice in voices for field in self._fields[voice]):
            if _DECIMAL.fullmatch(str(value)) and not _NOT_MONEY.search(key):
                amounts.add(Decimal(str(value)) / (100 if "cents" in key else 1))
        return amounts

    @cached_property
    def limits(self) -> set[Decimal]:
        return {from_cents(cents, currency) for currency, cents in self._rules.thresholds.items()}

    @cached_property
    def vouched_amounts(self) -> set[Decimal]:
        """Those that someone who can grant them has named."""
        return self._amounts(Voice.STAFF, Voice.OUTSIDE)

    @cached_property
    def shops_amounts(self) -> set[Decimal]:
        return self._amounts(Voice.RECORDS) | self.published_amounts | self.vouched_amounts | {Decimal(0)}

    @cached_property
    def sum_terms(self) -> set[Decimal]:
        """The figures that the records give to explain an amount: a list price, a discount, a fee."""
        named = (str(value) for key, value in self._fields[Voice.RECORDS] if key in (*ADDED, *TAKEN_OFF))
        with_fees = (each.request for each in self.standings if each.request and each.request.fee_cents)
        return {Decimal(value) for value in named if _DECIMAL.fullmatch(value)}.union(
            from_cents(cents, each.currency)
            for each in with_fees
            for cents in (each.worth_cents, each.fee_cents)
        )

    @cached_property
    def published_amounts(self) -> set[Decimal]:
        return self._amounts(Voice.SHOP) | self.limits

    @cached_property
    def customers_amounts(self) -> set[Decimal]:
        return {number for text in self.texts(Voice.CUSTOMER) for number in numbers_in(plain(text))}

    def _days(self, *voices: Voice, only_dates: bool = False) -> set[date]:
        found = (days_in(plain(text), self.today, only_dates=only_dates) for text in self.texts(*voices))
        return {day for figures in found for each in figures for day in each.value}

    @cached_property
    def recorded_days(self) -> set[date]:
        return self._days(Voice.RECORDS, only_dates=True)

    @cached_property
    def delivery_days(self) -> set[date]:
        """A deadline is no delivery date, and the customer knows only of those that have passed."""
        days = self._days_under("delivered|shipped|expected|last_event_at")
        days |= self._days(Voice.STAFF, Voice.OUTSIDE) | self._days(Voice.SHOP, only_dates=True)
        return days | {day for day in self._days(Voice.CUSTOMER) if day < self.today}

    @cached_property
    def estimated_days(self) -> set[date]:
        """Counted from the shop's usual times, whether they are ahead or were missed."""
        return self._days_under("estimated_on|ship_by|was_expected_on")

    def _days_under(self, keys: str) -> set[date]:
        texts = (str(value)[:10] for key, value in self._fields[Voice.RECORDS] if re.match(keys, key))
        return {day for text in texts for each in days_in(text, self.today) for day in each.value}

    @cached_property
    def delays(self) -> set[float]:
        texts = self.texts(Voice.SHOP, Voice.STAFF, Voice.OUTSIDE)
        counts = (
            value for key, value in self._fields[Voice.OUTSIDE] if "day" in key and isinstance(value, int)
        )
        return {each.value for text in texts for each in delays_in(plain(text))} | set(counts)

    @cached_property
    def currencies(self) -> set[str]:
        return currencies_in(plain(" ".join(self.texts(*Voice))))

    @cached_property
    def published(self) -> list[Sentence]:
        return [each for text in self.texts(Voice.SHOP) for each in sentences_of(text)]

    @cached_property
    def vouched(self) -> list[Sentence]:
        return [each for text in self.texts(Voice.STAFF, Voice.OUTSIDE) for each in sentences_of(text)]

    @cached_property
    def vouched_grants(self) -> list[Grant]:
        """Fields speak too: `{"refund_status": "paid"}` says as much as a sentence."""
        grants = [grant for each in self.vouched for grant in (*grants_in(each), *changes_in(each))]
        for key, value in self._fields[Voice.OUTSIDE]:
            thing = last_thing(key.lower().replace("_", " ").replace("amount", ""))
            thing = thing or _change_named(f"{key} {value}".lower())
            if thing and value and not _NOT_DONE.search(f"{key} {value}".lower()):
                grants.append(Grant(thing, Stage.PAID))
        return [
            replace(each, thing=Thing.CANCELLATION) if each.thing == Thing.UNNAMED else each
            for each in grants
        ]

    @cached_property
    def orders_and_goods(self) -> frozenset[str]:
        """The words by which a reply can name an order or an item of this customer's."""
        named = (str(value) for key, value in self._fields[Voice.RECORDS] if key in ("title", "order_number"))
        return names_in(" ".join(named)).union(*(each.order_goods for each in self.standings))

    @cached_property
    def offers(self) -> list[Offer] | None:
        """The variants that the model was shown, the latest word on each. None with no catalogue."""
        is_offered = any(tool.name == "search_products" for tool in self._prompt.tools)
        if not (is_offered and REGISTRY["search_products"].is_built_in):
            return None
        messages = self._prompt.messages
        asked = {
            call.id: call.arguments for each in messages if isinstance(each, Reply) for call in each.calls
        }
        results = (each for each in messages if isinstance(each, ToolResult))
        offers = (offer for each in results for offer in offers_in(each, asked.get(each.call_id, "")))
        return list({(each.title, each.options): each for each in offers}.values())

    @property
    def was_with_staff(self) -> bool:
        return any(isinstance(each, Fact) and each.kind == "handed_off" for each in self._prompt.messages)

    def has_a_case_for_staff(self, *, once_confirmed: bool) -> bool:
        requests = (each.request for each in self.standings if each.request)
        is_withdrawn = any("with_staff" in key for key, _value in self._fields[Voice.RECORDS])
        return is_withdrawn or any(
            each.awaits_staff or (once_confirmed and each.is_open and each.review_reasons)
            for each in requests
        )

    @cached_property
    def standings(self) -> list[Standing]:
        """The latest first. From the database, since a card may have been answered while the model wrote."""
        customer_id = self._conversation.customer_id
        if customer_id is None:
            return []
        here = set(self._conversation.entries.exclude(request_id=None).values_list("request_id", flat=True))
        requests = list(Request.objects.filter(customer=customer_id).order_by("-proposed_at")[:REQUESTS_READ])
        prefetch_related_objects([each for each in requests if each.voucher_id], "voucher")
        numbers = dict[int | None, str]()
        titles = defaultdict[int | None, dict[int, str]](dict)
        lines = Line.objects.filter(order__in=[each.order_id for each in requests])
        for order_id, number, line, title in lines.values_list("order", "order__number", "number", "title"):
            numbers[order_id], titles[order_id][line] = number, title
        standings = [
            _standing(each, numbers.get(each.order_id, ""), titles[each.order_id], each.pk in here)
            for each in requests
        ]
        is_changed = Q(status=Order.Status.CANCELLED) | Q(shop_refunds_cents__gt=0)
        changed = Order.objects.filter(is_changed, customer=customer_id).order_by("-pk")[:REQUESTS_READ]
        return [*standings, *map(_standing_in_the_shop, changed)]


def _standing(request: Request, order_number: str, titles: dict[int, str], is_here: bool) -> Standing:
    stage, voucher, calculation = _STAGES.get(request.state, Stage.NONE), request.voucher, request.calculation
    cents = [request.amount_cents, request.reduced_from_cents, calculation.get("shipping_cents")]
    cents += [calculation.get("credit_cents"), *(item.get("cents") for item in calculation.get("items", []))]
    gap = abs(calculation["difference_cents"]) if "difference_cents" in calculation else None
    cents.append(gap)
    cents += [] if request.remedy else map(request.cents_with, request.fees)
    before_fee = request.worth_cents if request.kept_fee_cents else None  # Not what goes back.
    amounts = {from_cents(each, request.currency) for each in cents if each and each != before_fee}
    granted = kind_of(request).grants(request)
    things = set(Thing) if granted is None else {Thing.REQUEST, *map(Thing, granted)}
    if not voucher:
        stage = Stage.PAID if request.state == Request.State.COMPLETED else stage
    else:
        things.add(Thing.VOUCHER)
        progress = progress_of(voucher)
        amounts |= {Decimal(progress[key]) for key in progress.keys() & AMOUNTS}
        if not voucher.is_open:
            stage = Stage.PAID if voucher.state == Voucher.State.SETTLED else Stage.NONE
    goods = names_in(" ".join(titles.get(number, "") for number in request.quantities))
    order_goods = names_in(" ".join(titles.values()))
    names = names_in(f"{order_number} {request.voucher_code or ''}")
    difference = None if gap is None else from_cents(gap, request.currency)
    return Standing(
        stage, frozenset(things), frozenset(amounts), names, goods, order_goods, request, is_here, difference
    )


def _standing_in_the_shop(order: Order) -> Standing:
    things = {Thing.CANCELLATION} if order.status == Order.Status.CANCELLED else set()
    if order.shop_refunds_cents:
        things.add(Thing.REFUND)
    cents = [order.shop_refunds_cents, *(part[1] for part in order.refund_parts)]
    amounts = frozenset(from_cents(each, order.currency) for each in cents)
    return Standing(Stage.PAID, frozenset(things), amounts, names_in(order.number))


def _change_named(field: str) -> Thing | None:
    """As in `{"status": "cancelled"}` and `{"address_changed": true}`, or by the name of a tool that ran."""
    if re.search(r"cancell?ed|annulée|^ran \w*cancel_order", field):
        return Thing.CANCELLATION
    is_of_an_address = re.search(r"address.(?:changed|updated)|^ran \w*(?:change|update)_\w*address", field)
    return Thing.ADDRESS if is_of_an_address else None


def names_in(text: str) -> frozenset[str]:
    found = set(re.findall(r"[a-z]{4,}|\w*\d\w{2,}", plain(text))) - _NO_NAMES
    return frozenset(stem(word, "en") for word in found)  # It drops a plural's ending in both languages.


@once_per_message
def _leaves_by_voice(message: Message) -> list[tuple[Voice, list[tuple[str, Any]]]]:
    return [(voice, list(_leaves(value))) for voice, value in _voices(message)]


def _voices(message: Message) -> Iterator[tuple[Voice, Any]]:
    match message:
        case CustomerMessage(text):
            yield Voice.CUSTOMER, text
        case Fact("staff_message", data):
            yield Voice.STAFF, data
        case Fact("attachment" | "notes", data):
            yield Voice.CUSTOMER, data
        case Fact("summary", summary):
            yield Voice.CUSTOMER, [summary.get("customer_opened_with"), summary.get("customer_said")]
            yield Voice.STAFF, summary.get("staff_said")
            yield Voice.RECORDS, summary.get("settled_requests")
            yield Voice.SHOP, summary.get("shop", {}).get("notice")
        case Fact("turn", data):
            yield Voice.SHOP, data.get("shop", {}).get("notice")
        case Fact("orders" | "request", data):
            yield Voice.RECORDS, data
            yield Voice.STAFF, data.get("staff_reason")
        case Fact("tool_result", data):
            yield Voice.OUTSIDE, data
        case ToolResult(_, "search_history", content):
            for each in filter(lambda each: isinstance(each, dict), content.get("passages", [])):
                if voice := {"staff": Voice.STAFF, "customer": Voice.CUSTOMER}.get(each.get("role")):
                    yield voice, each.get("text")
        case ToolResult(_, "search_help" | "load_skill", content):
            yield Voice.SHOP, content
        case ToolResult(_, "search_products", _) if REGISTRY["search_products"].is_built_in:
            yield (
                Voice.RECORDS,
                [{"price": each.price, "currency": each.currency} for each in offers_in(message)],
            )
        case ToolResult(_, "exchange_items", _) if message.is_error:  # It lists what is to be had instead.
            yield Voice.RECORDS, [{"price": each.price} for each in offers_in(message)]
        case ToolResult(_, "delegate" | "plan" | "remember" | "forget", _):  # A model wrote these.
            pass
        case ToolResult(_, name, content) if not message.is_error and name in (*_OUR_RECORDS, *kind_tools()):
            yield Voice.RECORDS, content
        case ToolResult(_, name, content) if not message.is_error:
            yield Voice.OUTSIDE, content
            fields = (f"{key} {value}".lower() for key, value in _leaves(content))
            if "request_id" not in content and not any(map(_NOT_DONE.search, fields)):
                yield Voice.OUTSIDE, {"ran": name}


def _leaves(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        yield from _parts_of(value)
        for name, item in value.items():
            yield from _leaves(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, key)
    elif value is not None:
        yield key, value


def _parts_of(record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """What an order's goods cost, or some of a line's units. Units can differ by a cent."""
    paid, quantity = record.get("paid"), record.get("quantity")
    if all(_DECIMAL.fullmatch(str(record.get(key))) for key in ("total", "shipping")):
        yield "goods", Decimal(str(record["total"])) - Decimal(str(record["shipping"]))
    if isinstance(paid, str) and _DECIMAL.fullmatch(paid) and isinstance(quantity, int):
        for units in range(1, min(quantity, 50)):
            yield "paid", round(Decimal(paid) * units / quantity, 2)
            yield "paid", Decimal(share_of_units(int(Decimal(paid) * 100), quantity, units)) / 100
