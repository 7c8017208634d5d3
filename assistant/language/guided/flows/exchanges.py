"""Exchanges goods for another variant: finds the lines, what is wanted for each, and how many."""

import re
from dataclasses import dataclass, field, replace

from assistant import Json
from assistant.language.guided.change_reactions import EXCHANGE_QUESTIONS
from assistant.language.guided.flows import changes
from assistant.language.guided.flows.finding import find_order
from assistant.language.guided.flows.returns import start_return
from assistant.language.guided.plain_words import clip
from assistant.language.guided.quantities import counts_in
from assistant.language.guided.remedies import wished_remedies
from assistant.language.guided.titles import NOUN, Titles
from assistant.language.guided.topics import Move
from assistant.language.guided.turn import Answer, Turn
from assistant.language.guided.utterance import heard
from assistant.language.guided.variants import (
    asked_options,
    having,
    is_unheard_of,
    label_of,
    options_of,
    values_in,
    wish_in,
)
from assistant.language.guided.wishes import blames_the_goods
from assistant.language.guided.wording import NO_BREAK

TOOL = "exchange_items"
MOST_BUTTONS = 10
MOST_WISH_CHARACTERS = 100
_A_SIZE = re.compile(r"\b(?:un|du|en|an?) (\d{2,3})\b")
_STRUCK_COUNT = re.compile(r"\b(?:pas|not) \d+\b", re.IGNORECASE)
_PIECE = re.compile(r"[,.;!?\n]\s|\s(?:and|et|but|mais)\s")


@dataclass
class Swap:
    """What is known so far of the wish for one line."""

    line: Json
    variants: list[Json] | None  # The product's others. None if the line is not in the catalogue.
    asked: dict[str, set[str]] = field(default_factory=dict)
    is_unheard_of: bool = False
    words: str = ""  # For staff, where there is no catalogue.
    quantity: int | None = None

    def hear(self, text: str, *, is_asked: bool = False) -> None:
        wish, own = wish_in(text), {"options": self.line.get("options")}
        if self.variants is None:
            told = " ".join(each for each in _PIECE.split(text) if wish_in(each))
            if wish.step or is_unheard_of(wish, [], self.line["title"]) or is_asked:
                self.words = clip(" ".join((told or text).split()), MOST_WISH_CHARACTERS)
        elif picked := [
            each for each in self.variants if label_of(each).casefold() == text.strip().casefold()
        ]:
            self.choose(picked[0])
        else:
            self.asked |= (heard_now := asked_options(wish, [own, *self.variants], own))
            if wish or heard_now:
                self.is_unheard_of = is_unheard_of(wish, [own, *self.variants], self.line["title"])
        if self.line["returnable_quantity"] > 1:
            self.count(text, wish.values)

    def choose(self, variant: Json) -> None:
        self.asked = {name: {value} for name, value in options_of(variant).items()} or {"": {variant["sku"]}}
        self.is_unheard_of = False

    def count(self, text: str, sizes: frozenset[str] = frozenset()) -> None:
        said, most = heard(_STRUCK_COUNT.sub("", text)), self.line["returnable_quantity"]
        words = [word for word in said.words if word not in sizes and word not in ("un", "une")]
        counts = [each for each in counts_in(words) if each <= most]
        if said.has("one_item"):
            self.quantity = 1
        elif said.has("both") or said.has("everything"):
            self.quantity = most
        elif len(set(counts)) == 1 and not wish_in(text).step:
            self.quantity = counts[0]

    @property
    def wanted(self) -> Json | None:
        """The one variant that has what was asked for, and every other option as it is."""
        if not self.asked or self.is_unheard_of:
            return None
        if "" in self.asked:
            return next(each for each in self.variants or [] if each["sku"] in self.asked[""])
        kept = {name: {value} for name, value in options_of(self.line).items()}
        fitting = having(self.variants or [], kept | self.asked)
        return fitting[0] if len(fitting) == 1 else None

    @property
    def sku(self) -> str:
        if self.variants is None:
            return self.words
        return self.wanted["sku"] if self.wanted and self.wanted["stock"] != "out_of_stock" else ""

    @property
    def units(self) -> int | None:
        return 1 if self.line["returnable_quantity"] == 1 else self.quantity


def exchange(turn: Turn) -> Answer:
    order = _order(turn)
    if order["status"] == "cancelled":
        return Answer(changes.status_of(turn, order))
    if TOOL not in turn.tools:
        return changes.to_staff(turn, TOOL, order)
    lines = {line["line"]: line for line in order["lines"] if line["returnable_quantity"]}
    if not lines:
        return changes.standing(turn, order) or turn.failure({"error": "already_returned"})
    card = changes.card_corrected(turn, TOOL)
    is_here = bool(card and card["order_number"] == order["order_number"])
    swaps = _swaps(turn, lines, card if is_here else None)
    is_corrected = is_here or turn.topic.moves[0].said.has("second_thought")
    if question := _next_question(turn, order, lines, swaps):
        return question.after(changes.withdraw(turn, card) if is_corrected else "")
    items = [{"line": number, "quantity": each.units, "sku": each.sku} for number, each in swaps.items()]
    is_replaced = is_here and card and any(each["line"] in swaps for each in card.get("wanted", []))
    withdrawn = changes.withdraw(turn, card) if is_corrected and not is_replaced else ""
    result = turn.call(TOOL, order_number=order["order_number"], items=items)
    if result.get("error") == "out_of_stock":  # Since the order was read, or in that quantity.
        swap = swaps[result["line"]]
        lead = turn.say("variant_out", options=label_of(swap.wanted or {}))
        return _ask_variant(turn, order, swap, result["in_stock"] + result.get("stock_unknown", [])).after(
            withdrawn, lead
        )
    return changes.proposed(turn, TOOL, order, result, _understood(turn, order, swaps, result)).after(
        withdrawn
    )


def or_else_return(turn: Turn) -> Answer:
    """Only the order tells "I'll send back the 42" from "I'll send it back and take a 42"."""
    moves = turn.topic.moves
    said, wish = moves[0].said, wish_in(moves[0].said.text)
    wants_money = wished_remedies(said) & {"refund", "store_credit"}
    is_only_a_return = (
        blames_the_goods(said) or wants_money or said.has("withdraws") or said.has("no_exchange")
    )
    has_begun = turn.transcript.open_proposals() or any(
        move.asked not in (None, "ask_order") for move in moves
    )
    if (
        TOOL not in turn.tools
        or is_only_a_return
        or has_begun
        or not (wish.sizes or (wish.colours and (said.has("asks_for_one") or said.has("other_variant"))))
    ):
        return start_return(turn)
    lines = {line["line"]: line for line in find_order(turn)["lines"] if line["returnable_quantity"]}
    owned = {
        value for line in lines.values() for value in values_in(f"{line['title']} {line.get('options', '')}")
    }
    if (
        owned
        and wish.values - owned
        and any(each.asked or each.words for each in _swaps(turn, lines, None).values())
    ):
        return exchange(turn)
    return start_return(turn)


def _asks_for_a_date(move: Move) -> bool:
    """The sizes in "the 39 is no good, when is the 40 back?" are no choice."""
    return move.asked == "ask_variant" and move.said.has("asks_restock")


def _order(turn: Turn) -> Json:
    moves = [_without_a_size(move) for move in turn.topic.moves if move.asked not in EXCHANGE_QUESTIONS]
    statuses: tuple[str, ...] = ("pending", "shipped", "delivered")
    if any(move.said.has(cue) for move in moves for cue in ("too_small", "too_big", "got")):
        statuses = ("shipped", "delivered")
    elif any(move.said.has("just_ordered") for move in moves):
        statuses = ("pending",)
    return changes.order_for(turn, TOOL, moves, statuses)


def _without_a_size(move: Move) -> Move:
    """The 160 of "du 160" is no order."""
    number = move.said.order_number
    is_a_size = number in wish_in(move.said.text).values and not move.said.has("names_the_order")
    is_a_size |= any(found == number for found in _A_SIZE.findall(move.said.normalized))
    is_a_size &= not move.asked
    return replace(move, said=heard(move.said.text.replace(number, ""))) if number and is_a_size else move


def _swaps(turn: Turn, lines: dict[int, Json], card: Json | None) -> dict[int, Swap]:
    """The card as it stood, and then each message in turn."""
    titles = Titles({number: line["title"] for number, line in lines.items()})
    swaps: dict[int, Swap] = {}
    for item in card.get("wanted", []) if card else []:
        if item["line"] in lines:
            swap = swaps[item["line"]] = _swap(turn, lines[item["line"]])
            swap.quantity, swap.words = item["quantity"], item.get("words", "")
            for variant in (each for each in swap.variants or [] if each["sku"] == item["sku"]):
                swap.choose(variant)
    unplaced: list[str] = []  # Said before it was known of which goods.
    for move in turn.topic.moves:
        if _asks_for_a_date(move):
            continue
        text = move.said.text
        waiting = next((each for each in swaps.values() if not (each.sku and each.units)), None)
        if (
            move.asked == "ask_order"
            and (move.is_pick or not wish_in(text))
            and not (unplaced and move.said.names_goods)
        ):
            continue
        if waiting and move.asked == "ask_swap_count":
            waiting.count(text.replace("une", "1").replace("un", "1"))
            continue
        told = _by_line(text, titles, is_asked=move.asked == "ask_swap_item")
        if move.asked in ("ask_variant", "ask_variant_words") and told.keys() <= swaps.keys():
            (waiting or next(iter(swaps.values()))).hear(text, is_asked=True)
            continue
        if told and told.keys().isdisjoint(swaps) and not move.said.has("addition"):
            swaps = {}
        told = told or dict.fromkeys(list(swaps)[-1:] or _implied(turn, lines, text), text)
        for number, words in told.items():
            swap = swaps.setdefault(number, _swap(turn, lines[number]))
            for each in unplaced if move.asked == "ask_swap_item" else [*unplaced, words]:
                swap.hear(each)
            if move.asked == "ask_swap_item" and not move.is_pick:
                swap.hear(words)
        unplaced = [] if told else [*unplaced, text]
    for number, words in _by_line(_misread(turn), titles, is_asked=False).items():
        if (known := swaps.get(number)) and not (known.asked or known.words or known.is_unheard_of):
            known.hear(words)
    return swaps


def _misread(turn: Turn) -> str:
    """The message before this topic, if it asked for a variant and got the order's status instead."""
    before = turn.transcript.as_of(turn.topic.moves[0].exchange).previous
    said = heard(before.text)
    is_a_wish = wish_in(said.text) and said.has("asks_for_one") and not said.has("was_sent")
    return said.text if is_a_wish and any(each.startswith("status_") for each in before.phrases) else ""


def _by_line(text: str, titles: Titles, *, is_asked: bool) -> dict[int, str]:
    """What is said of each line. With a wish for one, those that have none are only mentioned."""
    if exact := titles.named_exactly(heard(text).words):
        return {exact[0]: text}
    told: dict[int, list[str]] = {}
    opening: list[str] = []
    current = opening
    for piece in _PIECE.split(text):
        for match in titles.find(heard(piece).words):
            if len(match.lines) == 1 and (match.score >= NOUN or is_asked):
                current = told.setdefault(match.lines[0], [] if told else opening)
        current.append(piece)
    texts = {number: ", ".join(pieces) for number, pieces in told.items()}
    return {number: each for number, each in texts.items() if wish_in(each)} or texts


def _implied(turn: Turn, lines: dict[int, Json], text: str) -> list[int]:
    """For a message that names no line: the only one, that of a return's card, or the one that it fits."""
    returned = {
        item["line"] for card in turn.transcript.open_proposals()[:1] for item in card.get("items", [])
    }
    with_others = [number for number, line in lines.items() if line.get("other_variants")]
    trials = {number: Swap(lines[number], lines[number]["other_variants"]) for number in with_others}
    for trial in trials.values():
        trial.hear(text)
    fitting = [number for number, trial in trials.items() if trial.wanted]
    matches = Titles({number: line["title"] for number, line in lines.items()}).find(heard(text).words)
    hinted = {number for match in matches for number in match.lines}
    guesses = (
        [list(lines), [number for number in fitting if {number} == hinted]]
        if heard(text).names_goods
        else [list(lines), list(returned & lines.keys()), with_others, fitting]
    )
    return next((each for each in guesses if len(each) == 1), [])


def _swap(turn: Turn, line: Json) -> Swap:
    variants = line.get("other_variants")
    if "more_variants" in line and "search_products" in turn.tools:
        own = "|".join(map(re.escape, options_of(line).values()))
        title = re.sub(
            rf"\({re.escape(line.get('options', ''))}\)|(?<!\w)(?:{own})(?!\w)", "", line["title"]
        ).strip(" -/,")
        listed = {each["sku"] for each in line["other_variants"]}
        for product in turn.read("search_products", query=title).get("products", []):
            if any(each["sku"] in listed for each in product["variants"]):
                more = (
                    each
                    for each in product["variants"]
                    if each["sku"] not in listed and each["options"] != line.get("options")
                )
                variants = [
                    *line["other_variants"],
                    *(each | {"stock": each["availability"]} for each in more),
                ]
    return Swap(line, variants)


def _next_question(turn: Turn, order: Json, lines: dict[int, Json], swaps: dict[int, Swap]) -> Answer | None:
    if not swaps:
        return turn.ask(turn.say("ask_swap_item"), [line["title"] for line in lines.values()])
    for swap in swaps.values():
        title = swap.line["title"]
        if swap.variants is None and not swap.words:
            return Answer(turn.say("ask_variant_words", title=title))
        if not swap.sku:
            offered = [each for each in swap.variants or [] if each["stock"] != "out_of_stock"]
            lead = turn.say("variant_out", options=label_of(swap.wanted)) if swap.wanted else ""
            if not lead and (
                swap.is_unheard_of or (swap.asked and not having(swap.variants or [], swap.asked))
            ):
                lead = turn.say("no_such_variant")
            no_date = turn.say("no_restock_date") if _asks_for_a_date(turn.latest) else ""
            return _ask_variant(turn, order, swap, offered).after(lead if swap.variants else "", no_date)
        if not swap.units:
            most = swap.line["returnable_quantity"]
            counts = tuple(map(str, range(1, min(most, MOST_BUTTONS) + 1)))
            return Answer(turn.say("ask_swap_count", title=title, most=most), counts)
    return None


def _ask_variant(turn: Turn, order: Json, swap: Swap, offered: list[Json]) -> Answer:
    """Those that have what was asked for come first, and then those that change least."""
    say, title = turn.say, swap.line["title"]
    way_out = say("button_cancel" if order["status"] == "pending" else "button_return")
    if not offered:
        offer = turn.with_person(say("nothing_to_swap", title=title))
        return Answer(offer.text, (way_out, *offer.choices))
    own = options_of(swap.line).items()
    offered = having(offered, swap.asked) or offered
    offered = sorted(offered, key=lambda each: len(options_of(each).items() - own))
    shown, texts = offered[:MOST_BUTTONS], []
    for stock in ("in_stock", "unknown"):
        if labels := [label_of(each) for each in shown if each["stock"] == stock]:
            texts.append(say(f"variants_{stock}", options=say.listing(labels)))
    items = [{"line": swap.line["line"], "quantity": swap.units or 1}]
    picker = (
        {"kind": TOOL, "order_number": order["order_number"], "items": items} if offered != shown else None
    )
    return Answer(say("ask_variant", title=title), (*map(label_of, shown), way_out), picker).after(*texts)


def _understood(turn: Turn, order: Json, swaps: dict[int, Swap], result: Json) -> str:
    say = turn.say
    wishes = [
        say(
            "swap_for",
            old=f"{each.units}{NO_BREAK}× {each.line['title']}",
            new=label_of(each.wanted) if each.wanted else each.words.replace("?", ""),
        )
        for each in swaps.values()
    ]
    texts = [say("exchange_understood", number=order["order_number"], swaps=say.listing(wishes))]
    if difference := float(result.get("difference") or 0):
        amount = say.amount(result["difference"].lstrip("-"), order["currency"])
        texts.append(say("costs_more" if difference > 0 else "would_go_back", amount=amount))
    if any(not each.wanted or each.wanted["stock"] == "unknown" for each in swaps.values()):
        texts.append(say("stock_for_staff"))
    return " ".join(texts)
