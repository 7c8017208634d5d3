"""Ties a message to the orders whose goods it names, which only the customer's list of orders can tell."""

from assistant import Json
from assistant.language.guided import lexicon
from assistant.language.guided.clauses import Stance
from assistant.language.guided.labels import Intent
from assistant.language.guided.titles import NOUN, Titles
from assistant.language.guided.turn import Turn
from assistant.language.guided.utterance import Utterance, heard

# The question that each of these phrases answered.
QUESTIONS = {
    "order_window": "question.window",
    "window_from_delivery": "question.window",
    "order_contents": "order_status.contents",
    "no_return": "refund_status",
    "shop_refunded": "refund_status",
    "return_completed": "refund_status",
    "return_awaiting_approval": "refund_status",
    "status_pending": "order_status",
    "status_shipped": "order_status",
    "status_delivered": "order_status",
}
MOST_WORDS = 14
TERSE_WORDS = 4


def orders_named(turn: Turn, said: Utterance) -> list[str]:
    """The numbers of the orders whose goods are named, but for goods that several orders hold."""
    may_name_goods = said.has("a_known_thing") or (len(said.words) <= TERSE_WORDS and _has_a_name(said))
    if turn.is_guest or not {"list_orders", "lookup_order"} <= turn.tools or not may_name_goods:
        return []
    orders = turn.read("list_orders").get("orders", [])
    owners = [order["order_number"] for order in orders for _ in order["items"]]
    titles, named = _titles(orders), list[str]()
    for clause in heard(lexicon.cue("what_i_said").split(said.normalized)[-1]).clauses:
        for match in titles.find(clause.text.split()) if clause.stance is not Stance.EXCLUDED else []:
            if match.score >= NOUN and len(numbers := {owners[key] for key in match.lines}) == 1:
                named += numbers
    return list(dict.fromkeys(named))


def question_on(turn: Turn, intent: Intent) -> str | None:
    """What "and the shears?" or "when do the lamps leave?" asks, if those goods are the customer's."""
    said = turn.latest.said
    is_open = intent.name in ("other", "unsure", "order_status") or intent.label == "question.shop"
    is_busy = turn.topic.aside or turn.topic.moves[-1].asked not in (None, "menu", "see_card")
    if not is_open or is_busy or said.reason or said.order_number or len(said.words) > MOST_WORDS:
        return None
    if said.has("asks_of_a_parcel") and not (said.has("about_money") or said.has("about_returning")):
        return "order_status" if intent.name != "order_status" and orders_named(turn, said) else None
    is_a_follow_up = said.has("follows_on") or said.has("what_i_said") or len(said.words) <= TERSE_WORDS
    before = turn.transcript.previous
    last = next((label for phrase, label in QUESTIONS.items() if phrase in before.phrases), None)
    is_for_the_help = "hope_it_helps" in before.phrases or any(
        said.text == each["title"] for each in before.passages
    )
    if not is_a_follow_up or is_for_the_help or not orders_named(turn, said):
        return None
    titles = _titles(turn.read("list_orders")["orders"])
    words = lexicon.cue("around_a_name").sub("", said.normalized).split()
    says_more = any(word.isalpha() and not titles.lines_of(word) and not _is_idle(word) for word in words)
    return None if says_more else last or "order_status"


def _has_a_name(said: Utterance) -> bool:
    return said.names_goods or any(word.isalpha() and not lexicon.is_everyday(word) for word in said.words)


def _titles(orders: list[Json]) -> Titles:
    return Titles(dict(enumerate(item["title"] for order in orders for item in order["items"])))


def _is_idle(word: str) -> bool:
    return any(word in lexicon.word_set(name) for name in ("fillers", "courtesies", "determiners"))
