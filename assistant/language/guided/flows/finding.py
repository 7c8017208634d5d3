"""Finds the order that the customer means, or asks which."""

from collections.abc import Collection
from itertools import pairwise, takewhile

from assistant import Json
from assistant.language.guided.clauses import Stance
from assistant.language.guided.order_numbers import same_number
from assistant.language.guided.plain_words import bare, clip
from assistant.language.guided.titles import DETAIL, NOUN, Titles
from assistant.language.guided.topics import Move
from assistant.language.guided.turn import Answer, Interrupted, Turn
from assistant.language.guided.utterance import Utterance, heard

MAX_OFFERED = 6


def find_order(turn: Turn, *, likely_statuses: Collection[str] = (), offers_only_those: bool = False) -> Json:
    return look_up(turn, typed_number(turn) or _infer_number(turn, likely_statuses, offers_only_those))


def look_up(turn: Turn, number: str) -> Json:
    order = turn.read("lookup_order", order_number=number)
    if order.get("error") == "ambiguous_order" and order.get("order_numbers"):
        labels = [turn.say("button_order", number=each) for each in order["order_numbers"][:MAX_OFFERED]]
        raise Interrupted(turn.ask(turn.say("ask_order"), labels).after(turn.say("several_orders")))
    if order.get("error") == "order_not_found":
        raise Interrupted(_ask_which(turn, _orders(turn)).after(turn.say("order_not_found", number=number)))
    if "error" in order:
        raise Interrupted(turn.failure(order))
    return order


def typed_number(turn: Turn) -> str | None:
    if turn.transcript.is_a_task:  # Its own wording, so the number is known whatever it looks like.
        before, _, after = turn.say("task_order", number="\0").partition("\0")
        if (text := turn.transcript.current.text).startswith(before) and text.endswith(after):
            return text.removeprefix(before).removesuffix(after)
    for move in reversed(turn.topic.moves):
        if move.asked == "ask_order" and move.is_pick:
            return move.said.text.partition(" ")[2]  # The label, whatever the number looks like.
        if move.said.order_number and not _is_about_goods(turn, move.said, move.asked):
            return move.said.order_number
        if move.asked == "ask_order_number" and move.said.text.strip().isdigit():
            return move.said.text.strip()
        if move.asked == "ask_order":
            break  # Any number typed before that question led nowhere.
        if move.asked in ("ask_picker", "ask_item") and _names_another_order(turn, move):
            break
    return None


def recent_number(turn: Turn) -> str | None:
    """The order that the conversation was about before this topic."""
    first = turn.topic.moves[0].exchange
    earlier = takewhile(lambda exchange: exchange is not first, turn.transcript.exchanges)
    lookups = [each for exchange in earlier for each in exchange.outcomes if each.tool == "lookup_order"]
    return lookups[-1].content.get("order_number") if lookups else None


def numbers_with(turn: Turn, *hints: str) -> list[str]:
    """Of the orders that the list marks with one of these hints, the latest first."""
    orders = turn.read("list_orders").get("orders", []) if "list_orders" in turn.tools else []
    return [order["order_number"] for order in orders if any(map(order.get, hints))]


def _names_another_order(turn: Turn, move: Move) -> bool:
    """Whether the answer to a question on this order's goods names the goods of another order."""
    lookups = turn.transcript.as_of(move.exchange).outcomes("lookup_order")[:1]
    titles = [line["title"] for each in lookups for line in each.content.get("lines", [])]
    is_here = Titles(dict(enumerate(titles))).find(move.said.words)
    is_named = (
        move.said.names_goods or move.said.has("other_order") or turn.transcript.outcomes("list_orders")
    )
    return bool(is_named and not is_here and _fitting(_orders(turn), move.said))


def _is_about_goods(turn: Turn, said: Utterance, asked: str | None) -> bool:
    """The 500 of "Puzzle 500", once that title is known."""
    number = bare(said.order_number or "")
    if asked == "see_card" and len(number) <= 2 and not said.has("about_order"):
        return True  # "No, 3" is a count.
    if asked in ("ask_item", "ask_picker") and any(
        number in bare(title).split() for title in turn.transcript.titles()
    ):
        return not said.has("about_order")
    pairs = {pair for pair in pairwise(said.words) if number in pair} | set(pairwise(number.split()))
    return any(not pairs.isdisjoint(pairwise(bare(title).split())) for title in turn.transcript.titles())


def _infer_number(turn: Turn, likely_statuses: Collection[str], offers_only_those: bool) -> str:
    recent = recent_number(turn)
    if recent and "list_orders" not in turn.tools:
        return recent
    orders = _orders(turn)
    said = [move.said for move in turn.topic.moves]
    if recent and any(each.has("other_order") for each in said):
        orders = [order for order in orders if not same_number(order["order_number"], recent)] or orders
    named = next((fitting for each in reversed(said) if (fitting := _fitting(orders, each))), [])
    if not named and not said[-1].has("excluded"):  # "La peluche" is only a detail of "Peluche lapin".
        named = _best_for(orders, {clause.text for clause in said[-1].clauses}, DETAIL)
    before = turn.transcript.previous
    if not named and said[-1].has("a_pronoun") and before.text and not before.outcomes:
        named = _fitting(orders, heard(before.text))  # "And where is it?"
    for index, move in enumerate(turn.topic.moves):
        if len(named) > 1 and move.asked == "ask_order":
            named = _hinted(named, said[: index + 1]) or named
    candidates = named or orders
    if candidates and any(each.has("latest_order") for each in said):
        return str(candidates[0]["order_number"])
    was_asked = turn.topic.moves[-1].asked == "ask_order"
    discussed = [order for order in candidates if recent and same_number(order["order_number"], recent)]
    likely = [order for order in candidates if order["status"] in likely_statuses]
    if was_asked and named and said[-1].has("either_one"):
        return str((likely or named)[0]["order_number"])
    # After the question, only what the customer names can settle it.
    for guess in (named,) if was_asked else (candidates, discussed, likely):
        if len(guess) == 1:
            return str(guess[0]["order_number"])
    lead = turn.say("one_order_first") if was_asked and said[-1].has("both") else ""
    raise Interrupted(_ask_which(turn, likely if offers_only_those and likely else candidates).after(lead))


def _orders(turn: Turn) -> list[Json]:
    if "lookup_order" not in turn.tools:
        raise Interrupted(turn.with_person(turn.say("cannot")))
    if "list_orders" not in turn.tools:
        return []
    result = turn.read("list_orders")
    if result.get("orders") == []:
        raise Interrupted(turn.with_person(turn.say("no_orders")))
    return list(result.get("orders", []))


def _fitting(orders: list[Json], said: Utterance) -> list[Json]:
    """The orders that best fit the items named. One that is said to be fine only settles a tie."""
    meant = [each.text for each in said.clauses if each.stance not in (Stance.SUPPOSED, Stance.EXCLUDED)]
    named = [each.text for each in said.clauses if each.stance is not Stance.SUPPOSED]
    return _best_for(_best_for(orders, set(meant)) or orders, set(named))


def _best_for(orders: list[Json], clauses: set[str], least: int = NOUN) -> list[Json]:
    owners = [(index, item["title"]) for index, order in enumerate(orders) for item in order["items"]]
    titles = Titles({key: title for key, (_, title) in enumerate(owners)})
    scores = [0] * len(orders)
    for text in clauses:
        for match in titles.find(text.split()):
            for index in {owners[key][0] for key in match.lines}:
                scores[index] += match.score
    best = max([least, *scores])
    return [order for order, score in zip(orders, scores, strict=True) if score == best]


def _hinted(orders: list[Json], said: list[Utterance]) -> list[Json]:
    """After "my teapot", a detail is enough to tell the orders apart: "the glass one"."""
    owners = [(order, item["title"]) for order in orders for item in order["items"]]
    titles = Titles({key: title for key, (_, title) in enumerate(owners)})
    named = {key for each in said[:-1] for match in titles.find(each.words) for key in match.lines}
    hinted = set(titles.hinted(said[-1].words, named))
    if hinted and said[-1].has("struck_out"):
        hinted = named - hinted
    return [order for order in orders if any(owners[key][0] is order for key in hinted)]


def _ask_which(turn: Turn, orders: list[Json]) -> Answer:
    if not orders:
        return Answer(turn.say("ask_order_number"))
    offered = orders[:MAX_OFFERED]
    labels = [turn.say("button_order", number=order["order_number"]) for order in offered]
    question = turn.say("ask_order")
    if len(orders) > MAX_OFFERED:
        question += " " + turn.say("more_orders")
    return turn.ask(question, labels, [_describe(turn, order) for order in offered])


def _describe(turn: Turn, order: Json) -> str:
    titles = clip(", ".join(item["title"] for item in order["items"]), 80)
    return f"{turn.say.date(order['ordered_on'])} ({titles})"
