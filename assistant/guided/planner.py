"""Runs the flow for the topic at hand, and puts its answer together."""

from collections.abc import Callable

from assistant.guided.flows import cards, handoffs, memory, returns, status
from assistant.guided.intents import Intent
from assistant.guided.topics import SLOT_QUESTIONS
from assistant.guided.turn import Answer, Interrupted, Turn

FLOWS: dict[str, Callable[[Turn], Answer]] = {
    "return": returns.start_return,
    "card": cards.point_to_button,
    "card.explain": cards.explain_remedies,
    "card.cancel": cards.point_to_cancel,
    "card.change": lambda turn: turn.with_person(turn.say("cannot_change_remedy")),
    "question.remedy": lambda turn: Answer(turn.say("remedy_later")),
    "dispute": lambda turn: turn.with_person(turn.say("disagreement")),
    "accident": lambda turn: turn.with_person(turn.say("accident")),
    "smalltalk.no_harm": lambda turn: Answer(turn.say("no_harm")),
    "order_status": status.order_status,
    "refund_status": status.refund_status,
    "question.window": status.return_window,
    "cancel_order": handoffs.cancel_order,
    "human": handoffs.ask_for_person,
    "recall": memory.recall,
    "forget": memory.forget,
    "noted": lambda turn: Answer(""),
    "remember": lambda turn: Answer(turn.say("how_to_remember")),
    "never_mind": lambda turn: Answer(turn.say("dropped")),
    "change_order": lambda turn: turn.with_person(turn.say("cannot_change")),
    "question.shop": lambda turn: turn.with_person(turn.say("do_not_know")),
    "question.fault": lambda turn: Answer(f"{turn.say('how_to_return')} {turn.say('legal_window')}"),
    "smalltalk.greeting": lambda turn: turn.menu(turn.say("hello")),
    "smalltalk.bot": lambda turn: Answer(turn.say("i_am_a_bot")),
    "smalltalk.abilities": lambda turn: turn.menu(turn.say("i_am_a_bot")),
    "smalltalk.thanks": lambda turn: Answer(turn.say("welcome")),
    "smalltalk.bye": lambda turn: Answer(turn.say("bye")),
    "smalltalk.okay": lambda turn: Answer(turn.say("okay")),
    "unsure.vague": lambda turn: _missed(turn, turn.menu(""), "tell_me_more"),
    "other": lambda turn: _missed(turn, turn.menu(""), "off_topic"),
}
MISSES = {"not_understood", "off_topic", "tell_me_more", "still_lost"}


def plan(turn: Turn) -> Answer:
    """The answer to the customer. Raises `CallsNeeded` if a tool must run first."""
    topic = turn.topic
    noted = memory.remember(turn, topic.note) if topic.note else ""
    answer = _run(turn, topic.intent)
    if topic.aside:
        is_greeting = topic.aside.label in ("smalltalk.greeting", "smalltalk.abilities")
        answer = answer.after("" if is_greeting else _run(turn, topic.aside).text)
    elif _is_asking_again(turn, answer):
        answer = _missed(turn, answer, "not_understood")
    return answer.after(memory.reminder(turn), noted)


def _run(turn: Turn, intent: Intent) -> Answer:
    if not turn.transcript.current.texts:
        return turn.menu(turn.say("listening"))
    flow = FLOWS.get(intent.label) or FLOWS.get(intent.name)
    try:
        return flow(turn) if flow else _missed(turn, turn.menu(""), "not_understood")
    except Interrupted as interruption:
        return interruption.answer


def _is_asking_again(turn: Turn, answer: Answer) -> bool:
    """Whether the customer's reply to a question brought the flow no further."""
    move = turn.topic.moves[-1]
    brought_something = move.said.order_number or (move.said.reason and move.asked != "ask_reason")
    return (
        move.asked in SLOT_QUESTIONS
        and not brought_something
        and turn.transcript.previous.answer.endswith(answer.text)
    )


def _missed(turn: Turn, retry: Answer, apology: str) -> Answer:
    """Try again once. From the second miss in a row, offer a person too."""
    if MISSES.isdisjoint(turn.transcript.previous.phrases):
        return retry.after(turn.say(apology))
    offer = turn.with_person(turn.say("still_lost"))
    return Answer(retry.after(offer.text).text, tuple(dict.fromkeys(retry.choices + offer.choices)))
