"""Answers a customer who asks why an amount is what it is. It is about money, so it never opens a return."""

import re
from decimal import Decimal

from assistant import Json
from assistant.language.guided.flows.finding import (
    find_order,
    look_up,
    numbers_with,
    recent_number,
    typed_number,
)
from assistant.language.guided.turn import Answer, Turn

MOST_ORDERS = 3  # Each lookup shows a card.


def explain_amount(turn: Turn) -> Answer:
    """Say what the records hold. Only a person can change an amount, or see what the bank did."""
    closing = turn.with_person(turn.say("cannot_check_amount"))
    order = find_order(turn) if typed_number(turn) or turn.topic.said.names_goods else _likeliest_order(turn)
    if order is None:
        return closing
    paying = _paying(order)
    meant = [each for each in paying if _is_mentioned(turn, _amount_of(each))]
    texts = [text for each in meant or paying for text in _account_for(turn, each, order["currency"])]
    refunded = order.get("refunded_by_shop")
    if refunded and not meant and Decimal(refunded) != sum(Decimal(_amount_of(each)) for each in paying):
        texts += _shops_own_refund(turn, order)
    return closing.after(*texts or [turn.say("no_return", number=order["order_number"])])


def say_where_it_goes(turn: Turn) -> Answer:
    """Only a person can send it anywhere else."""
    text = turn.say("refund_means")
    return turn.with_person(text) if turn.latest.said.has("other_means") else Answer(text)


def how_it_adds_up(turn: Turn, request: Json, currency: str) -> str:
    """Empty if the amount is just the list price."""
    say = turn.say
    terms = {name: value for name, value in request.get("sum", {}).items() if say.knows(f"term_{name}")}
    steps = [say(f"term_{name}", amount=say.amount(value, currency)) for name, value in terms.items()]
    return say("how_it_adds_up", steps=", ".join(steps)) if steps else ""


def _likeliest_order(turn: Turn) -> Json | None:
    """The conversation's own. Failing that, of those with a return or a refund, one with an amount named."""
    requests = turn.transcript.returns("proposed", "awaiting_approval", "completed")
    if number := requests[-1]["order_number"] if requests else recent_number(turn):
        return look_up(turn, number)
    numbers = numbers_with(turn, "has_refunds", "has_open_return")[:MOST_ORDERS]
    if not numbers and len(every := numbers_with(turn, "order_number")) == 1:
        numbers = every
    found = turn.call_each("lookup_order", [{"order_number": each} for each in numbers])
    orders = [order for order in found if "error" not in order]
    named = (order for order in orders if any(_is_mentioned(turn, each) for each in _amounts_in(order)))
    return next(named, orders[0] if orders else None)


def _paying(order: Json) -> list[Json]:
    listed = (each for name in ("returns", "requests", "goodwill") for each in order.get(name, []))
    return [each for each in listed if _amount_of(each)]


def _amounts_in(order: Json) -> list[str]:
    return [order.get("refunded_by_shop", ""), order.get("total", ""), *map(_amount_of, _paying(order))]


def _amount_of(request: Json) -> str:
    """The money that it gives back today, or would. Empty if it gives none."""
    progress = request.get("progress") or {}
    is_live = progress.get("stage") not in ("cancelled", "expired") and request.get("state") != "refused"
    is_money = request.get("remedy") != "replacement" and request.get("kind") != "exchange_items"
    return str(progress.get("amount") or request.get("amount") or "") if is_live and is_money else ""


def _is_mentioned(turn: Turn, amount: str) -> bool:
    typed = re.findall(r"\d+(?:[.,]\d+)?", turn.topic.said.text)
    return bool(amount) and any(Decimal(each.replace(",", ".")) == Decimal(amount) for each in typed)


def _account_for(turn: Turn, request: Json, currency: str) -> list[str]:
    say, progress = turn.say, request.get("progress") or {}
    amount = say.amount(_amount_of(request), currency)
    if code := request.get("voucher_code"):
        key = "goodwill_worth" if progress.get("is_goodwill") else "voucher_worth"
        texts = [say(key, code=code, amount=amount)]
    else:
        texts = [say("request_worth", amount=amount)]
    if steps := how_it_adds_up(turn, request, currency):
        texts.append(steps)
    elif not progress.get("is_goodwill"):
        texts.append(say("nothing_taken_off"))
    refund = request.get("by_remedy", {}).get("refund", {})
    if Decimal(refund.get("fee", 0)):
        texts.append(
            say("fee_on_refund", **{name: say.amount(each, currency) for name, each in refund.items()})
        )
    if progress.get("only_in_part"):
        texts.append(say("goods_received_in_part", received_on=say.date(progress["received_on"])))
    if progress.get("without_delivery") or request.get("delivery", {}).get("is_refunded") is False:
        texts.append(say("without_delivery"))
    if credit := progress.get("as_store_credit"):
        texts.append(say("partly_as_credit", amount=say.amount(credit, currency)))
    if reason := request.get("staff_reason"):
        texts.append(say("staff_reason", reason=reason))
    return texts


def _shops_own_refund(turn: Turn, order: Json) -> list[str]:
    """The shop gives no reason with a refund, so say only which of the order's figures it equals."""
    say, currency = turn.say, order["currency"]
    refunded, total, delivery = (
        Decimal(order.get(name, 0)) for name in ("refunded_by_shop", "total", "shipping")
    )
    figures = {"total": say.amount(str(total), currency), "delivery": say.amount(str(delivery), currency)}
    lines = [line for line in order["lines"] if Decimal(line.get("paid", 0)) == refunded]
    if refunded == total:
        account = say("refund_is_total")
    elif refunded == total - delivery:
        account = say("refund_lacks_delivery", **figures)
    elif len(lines) == 1:
        account = say("refund_is_a_line", title=lines[0]["title"])
    else:
        account = say("refund_unexplained", total=figures["total"])
    amount = say.amount(order["refunded_by_shop"], currency)
    return [say("shop_refunded", number=order["order_number"], amount=amount), account]
