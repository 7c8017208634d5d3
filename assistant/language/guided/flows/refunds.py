"""Answers a customer who finds a refund short. It is about money, so it never opens a return."""

from assistant import Json
from assistant.language.guided.flows.finding import find_order, look_up, recent_number, typed_number
from assistant.language.guided.turn import Answer, Turn


def explain_amount(turn: Turn) -> Answer:
    """Say what the records hold. Only a person can change an amount, or see what the bank did."""
    requests = turn.transcript.returns("completed")
    known = requests[-1]["order_number"] if requests else recent_number(turn)
    if (
        not known
        and "list_orders" in turn.tools
        and len(orders := turn.read("list_orders").get("orders", [])) == 1
    ):
        known = orders[0]["order_number"]
    is_named = typed_number(turn) or turn.topic.said.names_goods
    if not is_named and not known:
        return turn.with_person(turn.say("cannot_check_amount"))
    order = find_order(turn) if is_named or not known else look_up(turn, known)
    vouchers = [each for each in order.get("returns", []) if "amount" in each.get("progress", {})]
    texts = [text for voucher in vouchers for text in _account_for(turn, voucher, order["currency"])]
    if not texts and (refunded := order.get("refunded_by_shop")):
        amount = turn.say.amount(refunded, order["currency"])
        texts = [turn.say("shop_refunded", number=order["order_number"], amount=amount)]
    return turn.with_person(turn.say("cannot_check_amount")).after(*texts)


def _account_for(turn: Turn, voucher: Json, currency: str) -> list[str]:
    say, progress = turn.say, voucher["progress"]
    texts = [
        say("voucher_worth", code=voucher["voucher_code"], amount=say.amount(progress["amount"], currency))
    ]
    if progress.get("only_in_part"):
        texts.append(say("goods_received_in_part", received_on=say.date(progress["received_on"])))
    if progress.get("without_delivery"):
        texts.append(say("without_delivery"))
    if credit := progress.get("as_store_credit"):
        texts.append(say("partly_as_credit", amount=say.amount(credit, currency)))
    if reason := voucher.get("staff_reason"):
        texts.append(say("staff_reason", reason=reason))
    return texts
