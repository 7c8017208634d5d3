"""Takes a return from the complaint to the card: at once if it is plain, or else by asking."""

from collections import defaultdict
from dataclasses import replace

from assistant import Json
from assistant.language.guided import lexicon
from assistant.language.guided.bystanders import without_questions
from assistant.language.guided.flows import cards
from assistant.language.guided.flows.finding import find_order
from assistant.language.guided.flows.repeats import check_nothing_confirmed_is_corrected, leave_out_repeats
from assistant.language.guided.mentions import Goods
from assistant.language.guided.order_numbers import same_number
from assistant.language.guided.plain_words import clip
from assistant.language.guided.quantities import counts_in
from assistant.language.guided.remedies import wished_remedy
from assistant.language.guided.return_drafts import ReturnDraft
from assistant.language.guided.second_thoughts import is_solved
from assistant.language.guided.ticks import Item
from assistant.language.guided.titles import Titles
from assistant.language.guided.topics import Move
from assistant.language.guided.turn import Answer, Interrupted, Turn
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.wording import NO_BREAK

REASON_BUTTONS = ("damaged", "defective", "wrong_item", "missing", "changed_mind")
MAX_COMMENT = 1000
MAX_QUANTITY_BUTTONS = 6


def start_return(turn: Turn) -> Answer:
    if "create_return_voucher" not in turn.tools:
        return turn.with_person(turn.say("cannot"))
    moves = tuple(replace(move, said=without_questions(move.said)) for move in turn.topic.moves)
    turn = replace(turn, topic=replace(turn.topic, moves=_with_what_was_put_off(turn, moves)))
    order = find_order(turn)
    draft, corrected = _draft(turn, order)
    said = turn.topic.said
    is_spared = said.has("gives_up") or bool(
        corrected and (is_solved(said, corrected) or said.has("no_return"))
    )
    approves_ticks = turn.topic.moves[-1].asked == "ask_picker" and said.is_only("agreement")
    is_spared = is_spared or (said.has("spares") and not said.has("strikes_out") and not approves_ticks)
    if is_spared and not (draft.items or draft.unsettled or draft.is_unclear):
        here = [card for card in corrected if same_number(card["order_number"], order["order_number"])]
        return cards.keep_goods(turn, here)
    if corrected and draft.is_unclear and _is_a_remark(said, draft, corrected):
        return cards.say_how_to_change(turn)
    _check_it_has_shipped(turn, order, draft)
    check_nothing_confirmed_is_corrected(turn, order, draft)
    leave_out_repeats(turn, order, draft)
    question = _next_question(turn, order, draft)
    calls = [] if question else _calls(turn, order, draft)
    stale, fresh = cards.without(corrected, calls), cards.without(calls, corrected)
    if calls and not (stale or fresh):
        return cards.say_how_to_change(turn).after(turn.say("card_unchanged"))
    if stale and fresh:
        # Corrections are the messages most often misread, so the customer checks one before it is priced.
        withdrawn = cards.withdraw_stale(turn, stale, [])
        if withdrawn == turn.say("staff_card"):
            return Answer(withdrawn)
        return _check_correction(turn, draft, fresh).after(withdrawn)
    withdrawn = cards.withdraw_stale(turn, corrected, calls)
    if question and _is_bad_news(turn) and not corrected:
        question = question.after(turn.say("sorry"))
    return (question or _propose(turn, calls, draft)).after(withdrawn)


def safety_first(turn: Turn) -> str:
    """Said once, whatever else the message is about."""
    said = turn.latest.said
    was_told = any("hazard" in exchange.phrases for exchange in turn.transcript.exchanges)
    return turn.say("hazard") if said.has("hazard") and not (was_told or said.is_hypothetical) else ""


def _with_what_was_put_off(turn: Turn, moves: tuple[Move, ...]) -> tuple[Move, ...]:
    """To "and the rabbit, then?", what was said of it when its order had to wait is still the complaint."""
    titles = Titles(dict(enumerate(turn.transcript.titles())))
    put_off = [each for each in turn.transcript.exchanges if "in_other_order" in each.phrases]
    for index, move in reversed(list(enumerate(moves))):
        named = {line for match in titles.find(move.said.words) for line in match.lines}
        told = [
            clause.text
            for exchange in put_off[-1:]
            for clause in heard(exchange.text).clauses
            if clause.reason
            and any(named.intersection(each.lines) for each in titles.find(clause.text.split()))
        ]
        is_waiting = any(turn.transcript.titles()[line] in put_off[-1].answer for line in named if told)
        if is_waiting and move.asked in (None, "see_card") and move.exchange is not put_off[-1]:
            says_anew = move.said.reason or counts_in(move.said.words) or move.said.has("excluded")
            return (
                replace(move, said=move.said if says_anew else heard(told[0]), asked=None),
                *moves[index + 1 :],
            )
    return moves


def _draft(turn: Turn, order: Json) -> tuple[ReturnDraft, list[Json]]:
    """What the customer wants by now, and the open cards that their latest message corrects."""
    goods = Goods({line["line"]: line for line in order["lines"]}, _titles_elsewhere(turn, order))
    draft, moves, corrected = ReturnDraft(goods), turn.topic.moves, list[Json]()
    if moves[0].said.has("still_wanted"):  # "I still want to return the mat", of a card that is gone.
        gone = turn.transcript.as_of(moves[0].exchange).returns("cancelled")
        draft.known = _on_cards(goods, gone, order).items
    for index, move in enumerate(moves):
        # A count given before the order was corrected was a count of something else.
        is_stale = move.asked == "ask_quantity" and any(each.said.order_number for each in moves[index + 1 :])
        if corrected := _cards_corrected(turn, move, order, goods):
            draft = _on_cards(goods, corrected, order)
            is_one_of_several = len(turn.transcript.as_of(move.exchange).open_proposals()) > 1
            draft.amend(_without_wishes(move.said) if is_one_of_several else move.said)
        elif move.asked == "see_card":
            left = {line: item for line, item in draft.known.items() if line not in draft.items}
            is_alike = move.said.has("addition") and not move.said.has("other_order")
            draft = ReturnDraft(goods, reason=draft.reason if is_alike else None, known=left)
            draft.hear(move.said, asked=None)
        elif not is_stale and not _names_no_item(move):
            draft.hear(move.said, asked=move.asked)
    if not draft.items and not draft.returnable():  # The tool says why there is nothing left.
        draft = ReturnDraft(goods, {number: Item() for number in goods.lines}, draft.reason, is_a_wish=True)
    return draft, corrected


def _names_no_item(move: Move) -> bool:
    """The order "with the coffee" may have something else wrong in it."""
    said = move.said
    if move.asked in ("ask_order", "ask_order_number") and not said.reason:
        is_about_orders = move.is_pick or said.has("points_to_order") or said.is_only("both")
        return is_about_orders or bool(said.order_number and not said.names_goods)
    return move.asked == "ask_another" or (move.is_pick and move.asked == "menu")


def _titles_elsewhere(turn: Turn, order: Json) -> list[str]:
    listings = turn.transcript.outcomes("list_orders")[:1]
    orders = (each for listing in listings for each in listing.content.get("orders", []))
    return [
        item["title"]
        for each in orders
        if each["order_number"] != order["order_number"]
        for item in each["items"]
    ]


def _cards_corrected(turn: Turn, move: Move, order: Json, goods: Goods) -> list[Json]:
    """The open cards that a message corrects. A new complaint about other goods corrects none."""
    said, shown = move.said, turn.transcript.as_of(move.exchange).open_proposals()
    if not shown or move.asked not in (None, "see_card"):
        return []
    here = [card for card in shown if same_number(card["order_number"], order["order_number"])]
    is_marked = said.has("strikes_out") or said.has("second_thought") or said.has("keeps")
    if not here:
        return shown[:1] if is_marked and not said.has("addition") else []
    named = goods.named_in(said)
    if len(here) > 1:  # "A replacement for the pot, and I'll keep the gloves" leaves the pot's card alone.
        named = goods.named_in(_without_wishes(said))
    is_on_a_card = any(item["line"] in named for card in here for item in card.get("items", []))
    is_a_new_claim = named and not is_on_a_card and (said.reason or said.has("about_returning"))
    is_a_new_start = (
        not named and (said.has("about_order") or said.has("give_back")) and not said.has("caveat")
    )
    is_apart = (is_a_new_claim or is_a_new_start) and not is_marked and not said.has("addition")
    touched = [card for card in here if named & {item["line"] for item in card.get("items", [])}]
    is_about_all = said.has("only") or said.has("the_rest") or said.has("everything")
    return [] if is_apart else here if is_about_all else touched or here


def _without_wishes(said: Utterance) -> Utterance:
    """Less the clauses that only pick a remedy, unless there is no other."""
    others = [
        each.text
        for each in said.clauses
        if not lexicon.has("remedy", each.text) or each.reason or counts_in(each.text.split())
    ]
    return heard(" , ".join(others)) if 0 < len(others) < len(said.clauses) and not said.has("only") else said


def _is_a_remark(said: Utterance, draft: ReturnDraft, shown: list[Json]) -> bool:
    """On a card's own goods, as in "the lamp was a gift". It is no ground for withdrawing the card."""
    on_cards = {item["line"] for card in shown for item in card.get("items", [])}
    cues = ("second_thought", "caveat", "spares", "addition", "vague_count", "everything", "only", "one_more")
    may_correct = said.reason or counts_in(said.words) or any(map(said.has, cues))
    named = draft.goods.named_in(said)
    return bool(named or not said.names_goods) and named <= on_cards and not may_correct


def _on_cards(goods: Goods, shown: list[Json], order: Json) -> ReturnDraft:
    """A card says what is claimed better than the messages do: the customer may have changed it."""
    items = {
        item["line"]: Item(item["quantity"], card.get("reason"), card.get("fit"))
        for card in shown
        if same_number(card["order_number"], order["order_number"])
        for item in card.get("items", [])
    }
    reasons = {card.get("reason") for card in shown}
    fits = {card.get("fit") for card in shown}
    reason, fit = (each.pop() if len(each) == 1 else None for each in (reasons, fits))
    return ReturnDraft(goods, items, reason, fit)


def _check_it_has_shipped(turn: Turn, order: Json, draft: ReturnDraft) -> None:
    """Goods that are said to be faulty have come, whatever the record. A withdrawal is never turned away."""
    reasons = {draft.reason, *map(draft.reason_for, draft.items)} - {None}
    is_open = (
        order["status"] in ("pending", "cancelled") and reasons and reasons <= {"changed_mind", "missing"}
    )
    if is_open and not any(move.said.has("withdraws") for move in turn.topic.moves):
        date = turn.say.date(order["ordered_on"])
        status = turn.say(f"status_{order['status']}", number=order["order_number"], date=date)
        answer = turn.with_person(turn.say("nothing_to_send_back")).after(status)
        if order["status"] == "pending" and "cancel_order" in turn.tools:
            cancel = turn.say("button_cancel_all", number=order["order_number"])
            answer = replace(answer, choices=(cancel, *answer.choices))
        raise Interrupted(answer)


def _next_question(turn: Turn, order: Json, draft: ReturnDraft) -> Answer | None:
    if draft.unsettled:
        return turn.ask(turn.say("ask_item"), [draft.lines[line]["title"] for line in draft.unsettled.lines])
    has_no_choice = len(draft.lines) == 1 or turn.topic.moves[-1].asked in ("ask_picker", "see_card")
    if draft.is_unclear or (not draft.items and has_no_choice):
        return _ask_with_picker(turn, order, draft)
    if not draft.items:
        titles = [draft.lines[number]["title"] for number in draft.returnable()]
        return turn.ask(
            turn.say("ask_item"), titles + ([turn.say("button_everything")] if titles[1:] else [])
        )
    if uncounted := draft.uncounted():
        if draft.lines[uncounted[0]]["returnable_quantity"] == 1:
            return _ask_with_picker(turn, order, draft)  # The count was of something else.
        number = uncounted[0]
        line = draft.lines[number]
        most = line["returnable_quantity"]
        counts = sorted({*range(1, min(most, MAX_QUANTITY_BUTTONS)), most})
        answer = Answer(turn.say("ask_quantity", title=line["title"], most=most), tuple(map(str, counts)))
        return answer.after(turn.say("too_many", most=most)) if draft.is_too_many(number) else answer
    if unexplained := [draft.lines[line]["title"] for line in draft.items if not draft.reason_for(line)]:
        question = turn.ask(turn.say("ask_reason"), [turn.say(f"button_{each}") for each in REASON_BUTTONS])
        which = turn.say("reason_needed_for", titles=turn.say.listing(unexplained))
        return question.after(which if len(unexplained) < len(draft.items) else "")
    return None


def _ask_with_picker(turn: Turn, order: Json, draft: ReturnDraft) -> Answer:
    ticks = draft.shown_ticks()
    first = next(iter(ticks.values()), draft)
    items = [{"line": line, "quantity": item.quantity} for line, item in ticks.items()]
    known = {"order_number": order["order_number"], "reason": first.reason, "fit": first.fit, "items": items}
    picker = {key: value for key, value in known.items() if value}
    answer = Answer(turn.say("ask_picker"), (turn.say("button_no_return"),), picker)
    if ticks and first.reason:
        lead = turn.say("as_ticked", items=_in_words(turn, draft, items))
    else:
        lead = turn.say("only_the_reason" if ticks else "which_items")
    return answer.after(turn.say("one_reason_each") if len(ticks) < len(draft.ticks) else "", lead)


def _check_correction(turn: Turn, draft: ReturnDraft, calls: list[Json]) -> Answer:
    picker = {key: value for key, value in calls[0].items() if key != "comment"}
    items = [item for call in calls for item in call["items"]]
    understood = turn.say("as_corrected", items=_in_words(turn, draft, items))
    answer = Answer(turn.say("ask_picker"), (turn.say("button_no_return"),), picker)
    return answer.after(understood, turn.say("one_reason_each") if calls[1:] else "")


def _in_words(turn: Turn, draft: ReturnDraft, items: list[Json]) -> str:
    """The items as a sentence, for a customer who cannot see the picker."""
    return turn.say.listing(
        [f"{each['quantity']}{NO_BREAK}× {draft.lines[each['line']]['title']}" for each in items]
    )


def _calls(turn: Turn, order: Json, draft: ReturnDraft) -> list[Json]:
    """A request has one reason, so "the vase is broken and a glass is missing" makes two."""
    items: dict[tuple[str | None, str | None], list[Json]] = defaultdict(list)
    for number in sorted(draft.items):
        item = {"line": number, "quantity": draft.quantity(number)}
        items[draft.reason_for(number), draft.fit_for(number)].append(item)
    own_words = "\n".join(move.exchange.text for move in turn.topic.moves if not move.is_pick)
    comment = {"comment": clip(own_words, MAX_COMMENT)} if own_words else {}
    return [
        {"order_number": order["order_number"], "items": lines, "reason": reason, **comment}
        | ({"fit": fit} if fit else {})
        for (reason, fit), lines in items.items()
    ]


def _propose(turn: Turn, calls: list[Json], draft: ReturnDraft) -> Answer:
    results = turn.call_each("create_return_voucher", calls)
    if any(each.get("made_by_staff") or each.get("error") == "staff_card_stands" for each in results):
        return Answer(turn.say("staff_card"))
    proposed = [result for result in results if result.get("state") == "proposed"]
    if not proposed:
        return turn.failure(results[0]) if "error" in results[0] else Answer(turn.say("already_waiting"))
    # No question here: the card asks its own, and code reads the next message as the answer to that one.
    texts = [turn.say("see_card"), *_wished_button(turn, calls)]
    if len(proposed) > 1:
        texts.append(turn.say("card_per_reason"))
    if any(result.get("needs_photo") for result in proposed):
        texts.append(turn.say("needs_photo"))
    if any(result.get("needs_staff") for result in proposed):
        texts.append(turn.say("needs_staff"))
    if len(proposed) < len(results):
        texts.append(turn.say("partly_proposed"))
    if left := _left_out(turn, draft):
        texts.append(turn.say("also_mentioned", titles=turn.say.listing(left).replace("?", "")))
    if draft.in_other_orders:
        # Beside a card, a question mark would stop code from taking a typed yes.
        titles = turn.say.listing(sorted(draft.in_other_orders)).replace("?", "")
        texts.append(turn.say("in_other_order", titles=titles))
    return Answer(" ".join(texts)).after(turn.say("sorry") if _is_bad_news(turn) else "")


def _is_bad_news(turn: Turn) -> bool:
    return len(turn.topic.moves) == 1 and turn.topic.said.claims_a_fault


def _wished_button(turn: Turn, calls: list[Json]) -> list[str]:
    """The card's own question is about a refund, to which a yes would be the wrong answer."""
    wish = next(filter(None, (wished_remedy(move.said) for move in reversed(turn.topic.moves))), "refund")
    is_offered = wish != "replacement" or not any("fit" in call for call in calls)
    return [turn.say("as_wished", button=turn.say(f"card_{wish}"))] if wish != "refund" and is_offered else []


def _left_out(turn: Turn, draft: ReturnDraft) -> list[str]:
    """Goods that were plainly complained of, and that the answer to a question passed over."""
    if turn.topic.said.has("only"):
        return []
    return [draft.lines[line]["title"] for line in sorted(draft.certain - draft.items.keys())]
