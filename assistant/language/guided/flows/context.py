"""Reads a message again in the light of the records and of the last answer, which its words lean on."""

from assistant.language.guided.flows.finding import numbers_with
from assistant.language.guided.labels import IDLE, Intent
from assistant.language.guided.turn import Turn

ON_A_REFUND = (
    "remedy_refund",
    "settled_refund",
    "shop_refunded",
    "voucher_worth",
    "refund_means",
    "goes_back",
)
RECENT = 3  # Exchanges, with the present one.
_OPEN_TO_DOUBT = {*IDLE, "question", "order_status", "refund_status", "return"}


def likelier(turn: Turn, intent: Intent) -> str | None:
    """The label of the flow that fits better than the intent's own, if one does."""
    said = turn.latest.said
    is_busy = turn.topic.aside or turn.latest.asked not in (None, "menu") or turn.transcript.open_proposals()
    lacks_a_label = said.reason == "missing" and said.has("a_label") and not said.names_goods
    has_a_reason = said.reason and not lacks_a_label
    if is_busy or has_a_reason or intent.name not in _OPEN_TO_DOUBT or intent.is_for_staff:
        return None
    if intent.label in ("question.not_answered", "unsure.upset"):
        return None
    if _is_about_a_label(turn, intent):
        return "return_label"
    return None if intent.name == "return" and intent.is_confident else _about_a_refund(turn)


def _is_about_a_label(turn: Turn, intent: Intent) -> bool:
    """To someone who has a parcel to send back, a label or a printer can hardly be for anything else."""
    said = turn.latest.said
    if not (said.has("a_label") or said.has("printing")) or said.has("a_tag") or said.has("about_money"):
        return False
    if turn.is_guest or (intent.name == "return" and said.has("give_back") and said.names_goods):
        return False
    return bool(numbers_with(turn, "has_open_return"))


def _asks_for_the_sum(turn: Turn) -> bool:
    """How much a voucher gives back, or what became of a fee or of the delivery charge."""
    said = turn.latest.said
    if turn.is_guest or not (said.has("asks_amount") or said.has("a_charge")):
        return False
    if any(map(said.has, ("any_purchase", "asks_return_cost", "give_back", "about_products", "about_time"))):
        return False
    if any(not each.phrases.isdisjoint(ON_A_REFUND) for each in turn.transcript.exchanges[-RECENT:]):
        return not said.names_goods or said.has("about_money") or said.has("own_goods")
    is_on_theirs = said.has("about_money") and (said.has("own_goods") or said.has("asks_amount"))
    return is_on_theirs and bool(numbers_with(turn, "has_refunds", "has_open_return"))


def _about_a_refund(turn: Turn) -> str | None:
    said = turn.latest.said
    if _asks_for_the_sum(turn):
        return "refund_status.short"
    if turn.transcript.previous.phrases.isdisjoint(ON_A_REFUND):
        return None
    has_a_figure = any(word.isdigit() for word in said.words) and not said.has("about_time")
    if said.has("amount_differs") or (said.has("why") and has_a_figure and not said.has("about_waiting")):
        return "refund_status.short"
    is_asked = said.is_a_question or said.has("asks_whether")
    is_a_wait = said.has("about_time") or said.has("about_waiting")
    return "refund_status.means" if is_asked and said.has("means_of_payment") and not is_a_wait else None
