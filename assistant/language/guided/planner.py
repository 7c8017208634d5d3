"""Runs the flow for the topic at hand, and puts its answer together."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from assistant.language.guided.assent import is_only_courtesy
from assistant.language.guided.flows import (
    addresses,
    articles,
    attachments,
    cancellations,
    cards,
    changes,
    context,
    exchanges,
    guests,
    handoffs,
    memory,
    own_goods,
    past_conversations,
    policies,
    products,
    refunds,
    return_labels,
    returns,
    shop_news,
    skills,
    staff_matters,
    status,
)
from assistant.language.guided.labels import Intent
from assistant.language.guided.parts import Part
from assistant.language.guided.repetition import unrepeated
from assistant.language.guided.topics import OPENINGS, Move, Topic
from assistant.language.guided.transcript import Exchange
from assistant.language.guided.turn import MAX_STEPS, Answer, CallsNeeded, Interrupted, Turn
from assistant.language.guided.wording import recognise

FLOWS: dict[str, Callable[[Turn], Answer]] = {
    "return": exchanges.or_else_return,
    "card": cards.point_to_button,
    "card.explain": cards.explain_remedies,
    "card.unsure": cards.say_how_to_change,
    "card.cancel": cards.leave,
    "refund_status.short": refunds.explain_amount,
    "refund_status.means": refunds.say_where_it_goes,
    "card.change": lambda turn: turn.with_person(turn.say("cannot_change_remedy")),
    "question.remedy": lambda turn: Answer(turn.say("remedy_later")),
    "dispute": lambda turn: turn.with_person(turn.say("disagreement")),
    "accident": lambda turn: turn.with_person(turn.say("accident")),
    "smalltalk.no_harm": lambda turn: Answer(turn.say("no_harm")),
    "order_status": lambda turn: changes.with_pending(turn, status.order_status(turn)),
    "order_status.contents": status.contents,
    "details": partial(staff_matters.decline, phrase="details_for_staff"),
    "refund_status": lambda turn: _refund_status(turn),
    "question.complaint": partial(staff_matters.decline, phrase="complaint"),
    "question.window": lambda turn: _with_return_button(turn, articles.return_window(turn)),
    "cancel_order": cancellations.cancel_order,
    "change_address": addresses.change_address,
    "exchange": exchanges.exchange,
    "change.confirm": changes.point_to_card,
    "change.unsure": changes.say_how_to_change,
    "change.doubt": changes.withdraw_in_doubt,
    "change.drop": changes.drop,
    "change.status": changes.tell_state,
    "change.undo": changes.undo,
    "product": products.answer,
    "human": handoffs.ask_for_person,
    "human.contact": articles.how_to_reach_us,
    "history": past_conversations.quote_earlier_words,
    "recall": memory.recall,
    "forget": memory.forget,
    "forget.wrong": memory.drop_a_wrong_note,
    "noted": memory.offer,
    "remember": lambda turn: Answer(turn.say("how_to_remember")),
    "never_mind": lambda turn: Answer(turn.say("dropped")),
    "change_order": partial(staff_matters.decline, phrase="cannot_change"),
    "question.invoice": staff_matters.invoice,
    "question.account": partial(staff_matters.help_or_decline, phrase="cannot_account"),
    "question.address": partial(policies.explain, subject="address", tool="change_address"),
    "question.cancel": partial(policies.explain, subject="cancel", tool="cancel_order"),
    "question.discount": staff_matters.discount,
    "return_label": return_labels.where_is_it,
    "question.payment": staff_matters.payment,
    "question.exchange": partial(policies.explain, subject="exchange", tool="exchange_items"),
    "question.other_address": guests.other_address,
    "question.compensation": partial(staff_matters.decline, phrase="cannot_compensate"),
    "question.data": partial(staff_matters.decline, phrase="own_data"),
    "unsure.upset": partial(staff_matters.decline, phrase="apology"),
    "question.shop": lambda turn: _question(turn),
    "question.not_answered": articles.not_answered,
    "question.fault": articles.what_if,
    "smalltalk.greeting": memory.greet,
    "smalltalk.bot": lambda turn: turn.with_person(turn.say("i_am_a_bot")),
    "smalltalk.abilities": lambda turn: turn.menu(turn.say("i_am_a_bot")),
    "smalltalk.thanks": lambda turn: _courtesy(turn, "welcome"),
    "smalltalk.compliment": lambda turn: Answer(turn.say("glad")),
    "smalltalk.bye": lambda turn: _goodbye(turn),
    "smalltalk.okay": lambda turn: _courtesy(turn, "okay"),
    "unsure.vague": lambda turn: _missed(turn, turn.menu(""), "tell_me_more"),
    "unsure": lambda turn: _unplaced(turn, "not_understood", may_search=True),
    "other": lambda turn: _unplaced(turn, "off_topic", may_search=not _is_plainly_off_topic(turn)),
}
MISSES = {"not_understood", "off_topic", "tell_me_more", "not_sure", "still_lost"}
FALLBACKS = {*MISSES, "only_close", "do_not_know", "cannot_follow_up", "rest_unanswered", "no_such_detail"}
STATUSES = ("order_status", "refund_status")
OWN_CASE = ("own_goods", "this_case", "not_received", "long_wait", "about_whereabouts", "says_delivered")
PLAINLY = 0.85
QUESTION_WORDS = 6
TERSE_WORDS = 3


def plan(turn: Turn) -> Answer:
    """The answer to the customer. Raises `CallsNeeded` if a tool must run first."""
    answer = unrepeated(turn, _compose(turn))
    if turn.transcript.open_proposals():  # Code takes a typed yes for the card, unless a question came since.
        return replace(answer, text=answer.text.replace(turn.say("offer_person"), turn.say("ask_person")))
    return answer


def _compose(turn: Turn) -> Answer:
    if turn.transcript.files and not turn.transcript.current.texts:
        return attachments.carry_on(turn).after(attachments.receipt(turn))
    if answer := guests.about_the_form(turn):
        return answer
    if answer := cards.left_by_another_model(turn):
        return answer
    topic, note = turn.topic, turn.latest.note
    noted = memory.remember(turn, note) if note else ""
    try:
        answer = skills.with_advice(turn, _run(turn, topic.intent))
    except CallsNeeded as needed:
        if needed.tool == "handoff":  # It ends the turn, so everything else is said first.
            needed.text = " ".join(filter(None, [noted, *_before_a_handoff(turn), needed.text]))
        raise
    if topic.aside:
        answer = _after_aside(turn, topic.aside, answer)
    elif _leaves_a_card_open(turn, answer):
        answer = cards.with_reminder(turn, answer)
    answer = _with_other_requests(turn, answer)
    if note and not note.is_sure and turn.latest.said.words:
        is_busy = _opens_a_dialogue(answer)
        answer = answer.after(_left(turn, "note")) if is_busy else turn.beside(answer, memory.offer(turn))
    return shop_news.with_news(turn, answer).after(
        returns.safety_first(turn), attachments.receipt(turn), memory.reminder(turn), noted
    )


def _with_other_requests(turn: Turn, answer: Answer) -> Answer:
    """Answer the message's other requests too, or else say that they are left for later."""
    if "prove_address" in answer.phrases:
        return answer  # The whole message is read again afterwards.
    for part in turn.latest.others:
        if products.has_answered(turn, answer, part):
            continue
        other = _in_passing(turn, part) or Answer(_left(turn, part.intent.name))
        if other.text in answer.text or (_is_a_fallback(other) and _is_a_fallback(answer)):
            continue  # One admission covers both.
        answer, other = articles.one_page(turn, answer, other)
        if _opens_a_dialogue(answer):
            answer = turn.beside(other, answer)
        else:
            first = answer.text.removesuffix(turn.say("offer_person")) if other.choices else answer.text
            choices = tuple(dict.fromkeys(answer.choices + other.choices))
            answer = replace(other, choices=choices).after(first.strip())
    return answer


def _before_a_handoff(turn: Turn) -> Iterator[str]:
    """The answers to the other requests. One that would take the handoff's step is left to staff."""
    if turn.latest.note and not turn.latest.note.is_sure:
        yield turn.say("left_for_staff", subject=turn.say("subject_note"))
    for part in turn.latest.others:
        try:
            other = _in_passing(turn, part)
        except CallsNeeded as needed:
            if needed.tool != "handoff" and turn.transcript.current.steps < MAX_STEPS - 2:
                raise
            other = None
        if other and other.phrases.isdisjoint({*MISSES, "only_close", "do_not_know", "no_return"}):
            yield other.text.removesuffix(turn.say("offer_person")).strip()
        else:
            yield turn.say("left_for_staff", subject=turn.say(f"subject_{part.intent.name}"))


def _left(turn: Turn, subject: str) -> str:
    return turn.say("left_for_later", subject=turn.say(f"subject_{subject}"))


def _in_passing(turn: Turn, part: Part) -> Answer | None:
    """Answer a side request. None if it needs a dialogue of its own, or more steps than are left."""
    if part.intent.name in ("return", "return_label"):
        return None
    move = Move(part.said, None, turn.transcript.current)
    answer = _run(
        replace(turn, topic=Topic(part.intent, (move,)), latest=move, is_in_passing=True), part.intent
    )
    return None if _opens_a_dialogue(answer) or "error" in answer.phrases else answer


def _is_a_fallback(answer: Answer) -> bool:
    return not answer.phrases.isdisjoint(FALLBACKS)


def _opens_a_dialogue(answer: Answer) -> bool:
    return bool(answer.picker) or not answer.phrases.isdisjoint(OPENINGS)


def _leaves_a_card_open(turn: Turn, answer: Answer) -> bool:
    if turn.topic.paused:
        return recognise(answer.text).isdisjoint(OPENINGS)  # Or the reminder would hide its question.
    return turn.topic.intent.name == "question" and turn.latest.asked == "see_card"


def _after_aside(turn: Turn, aside: Intent, question: Answer) -> Answer:
    """Answer what was said in passing, then ask the open question again."""
    if aside.label in ("smalltalk.greeting", "smalltalk.abilities", "smalltalk.okay"):
        return question
    if aside.name in ("other", "unsure") and aside.label != "unsure.upset":
        may_search = aside.label != "unsure.vague" and not _is_plainly_off_topic(turn)
        found = articles.look_up(turn) if may_search else None
        return question.after(found.text) if found else _missed(turn, question, "not_understood")
    return turn.beside(_run(turn, aside), question)


def _run(turn: Turn, intent: Intent) -> Answer:
    if not turn.transcript.current.texts:
        return turn.menu(turn.say("listening"))
    try:
        if found := guests.before_buying(turn, intent):
            return found
        if likelier := context.likelier(turn, intent) or own_goods.question_on(turn, intent):
            return FLOWS[likelier](turn)
        flow = FLOWS.get(intent.label) or FLOWS.get(intent.name)
        if _asks_for_the_rule(turn, intent) and (found := articles.look_up(turn) or articles.closest(turn)):
            return found
        if _may_be_for_the_help(turn, intent) and (found := articles.look_up(turn)):
            return found
        withdrawn = changes.withdraw_for_money(turn) if intent.name == "return" else ""
        answer = (flow(turn) if flow else _missed(turn, turn.menu(""), "not_understood")).after(withdrawn)
        if intent.name == "return" and answer.phrases & {"error_already_returned", "ask_reason"}:
            return return_labels.in_place_of(turn, answer)
        may_be_shopping = intent.name in ("question", "other", "unsure") and not intent.is_for_staff
        return (may_be_shopping and _is_a_fallback(answer) and products.for_a_shopper(turn)) or answer
    except Interrupted as interruption:
        return interruption.answer


def _asks_for_the_rule(turn: Turn, intent: Intent) -> bool:
    """As in "how long do refunds take?", to which the status of an order is no answer."""
    said = turn.latest.said
    if intent.name not in STATUSES or intent.is_certain or turn.latest.asked:
        return False
    has_a_case = said.order_number or turn.transcript.outcomes("lookup_order") or any(map(said.has, OWN_CASE))
    return said.has("in_general") and said.may_be_a_question and not has_a_case


def _may_be_for_the_help(turn: Turn, intent: Intent) -> bool:
    """A whole question that the classifier only guesses at. A page that covers it knows better."""
    said = turn.latest.said
    if intent.is_confident or turn.latest.asked or said.order_number or len(said.words) < QUESTION_WORDS:
        return False
    is_general = intent.name in STATUSES and not any(map(said.has, OWN_CASE))
    is_unnamed = intent.name in ("human", "cancel_order") and not said.has("about_person")
    return said.may_be_a_question and (is_general or is_unnamed) and not said.has("about_cancelling")


def _refund_status(turn: Turn) -> Answer:
    """The records say where a request stands. How long a refund takes is in the help."""
    answer = status.refund_status(turn)
    if answer.phrases.isdisjoint({"no_return", "shop_refunded"}):
        return answer
    orders = [each.content for each in turn.transcript.current.outcomes if each.tool == "lookup_order"]
    if len(orders) == 1 and (changed := changes.refund_of(turn, orders[0], answer)):
        return changed
    if turn.latest.said.has("asks_how_long"):
        return articles.look_up(turn, closing=answer) or answer
    return answer


def _with_return_button(turn: Turn, answer: Answer) -> Answer:
    """Whoever asks about their own order's deadline is most often about to return something."""
    is_offered = "order_window" in answer.phrases and "create_return_voucher" in turn.tools
    return replace(answer, choices=(turn.say("button_return"), *answer.choices)) if is_offered else answer


def _courtesy(turn: Turn, phrase: str) -> Answer:
    """In reply to anything more than a courtesy, "Very well" would pass for a promise."""
    said = turn.latest.said
    if turn.topic.aside or turn.topic.intent.is_certain or is_only_courtesy(said):
        return Answer(turn.say(phrase))
    if said.may_be_a_question or said.has("what_next"):
        return _unplaced(turn, "not_understood", may_search=True)
    text = turn.say("nothing_done")
    was_offered = "offer_person" in turn.transcript.previous.phrases
    return turn.with_person(text) if was_offered or phrase == "okay" else Answer(text)


def _goodbye(turn: Turn) -> Answer:
    """Taken for one, "donc samedi c'est bon ou pas" would be shown the door."""
    said = turn.latest.said
    is_plain = said.has("closing") or is_only_courtesy(said) or len(said.words) <= TERSE_WORDS
    if is_plain or turn.topic.intent.is_certain or not (said.has("caveat") or said.may_be_a_question):
        return Answer(turn.say("bye"))
    return _unplaced(turn, "not_understood", may_search=False)


def _question(turn: Turn) -> Answer:
    said = turn.latest.said
    if turn.topic.aside or turn.topic.intent.is_confident or said.is_a_question or said.has("wants_to_know"):
        return articles.answer_question(turn)
    return _unplaced(turn, "not_understood", may_search=True)  # It may be no question at all.


def _unplaced(turn: Turn, apology: str, *, may_search: bool) -> Answer:
    """The shop's help pages know subjects that the classifier does not."""
    found = articles.look_up(turn) if may_search else None
    if may_search and not found and turn.latest.said.may_be_a_question:
        found = articles.closest(turn)
    return found or _missed(turn, turn.menu(""), apology)


def _is_plainly_off_topic(turn: Turn) -> bool:
    """Not worth a search, which staff would see listed as a gap in their help pages."""
    intent = turn.topic.aside or turn.topic.intent
    said = turn.latest.said
    may_be_ours = len(said.words) <= 2 or said.names_goods or said.has("about_shopping")
    return intent.name == "other" and intent.confidence >= PLAINLY and not may_be_ours


def _was_an_answer(before: Exchange) -> bool:
    """What is not understood after one is most likely about it, and a menu would be beside the point."""
    return bool(before.outcomes or "offer_person" in before.phrases) and before.phrases.isdisjoint(OPENINGS)


def _missed(turn: Turn, retry: Answer, apology: str) -> Answer:
    """Try again once. From the second miss in a row, offer a person too."""
    if turn.is_guest and "prove_address" in turn.transcript.previous.phrases:
        return turn.with_person(turn.say("proof_needed"))
    if turn.transcript.open_proposals() and not turn.topic.aside:
        return cards.say_how_to_change(turn).after(turn.say(apology))
    before = turn.transcript.previous
    if MISSES.isdisjoint(before.phrases):
        may_go_on = apology != "off_topic" or len(turn.latest.said.words) <= TERSE_WORDS
        if not turn.topic.aside and may_go_on and _was_an_answer(before):
            return turn.with_person(turn.say("cannot_follow_up"))
        return retry.after(turn.say(apology))
    offer = turn.with_person(turn.say("still_lost"))
    return Answer(retry.after(offer.text).text, tuple(dict.fromkeys(retry.choices + offer.choices)))
