"""Says plainly what the model cannot do, and offers a person."""

from dataclasses import replace

from assistant.language.guided.flows import articles
from assistant.language.guided.turn import Answer, Turn


def decline(turn: Turn, phrase: str) -> Answer:
    return turn.with_person(turn.say(phrase))


def help_or_decline(turn: Turn, phrase: str) -> Answer:
    """A help page may say how to do it oneself."""
    offer = decline(turn, phrase)
    return articles.look_up(turn, closing=offer) or articles.with_closest(turn, offer)


def invoice(turn: Turn) -> Answer:
    """The help is not searched for "receipt", which would also find the receipt of goods."""
    return (decline if turn.latest.said.has("receipt_paper") else help_or_decline)(turn, "cannot_invoice")


def payment(turn: Turn) -> Answer:
    """No page explains money that has left the customer's account."""
    return (decline if turn.latest.said.has("charged") else help_or_decline)(turn, "cannot_payment")


def stock(turn: Turn) -> Answer:
    """A page may say how restocking works, but not whether this item is in stock."""
    return (decline if turn.latest.said.names_goods else help_or_decline)(turn, "cannot_stock")


def exchange(turn: Turn) -> Answer:
    offer = decline(turn, "cannot_exchange")
    offer = replace(offer, choices=(turn.say("button_return"), *offer.choices))
    if not turn.latest.said.may_be_a_question:
        return offer
    return articles.look_up(turn, closing=offer) or articles.with_closest(turn, offer)


def with_no_exchange(turn: Turn, answer: Answer) -> Answer:
    """A return's replacement is the same item again, which is not what was asked for."""
    said, name = turn.latest.said, (turn.topic.aside or turn.topic.intent).name
    was_told = any("cannot_exchange" in exchange.phrases for exchange in turn.transcript.exchanges)
    if name != "return" or not said.has("exchange") or said.reason == "wrong_item" or was_told:
        return answer
    return turn.beside(decline(turn, "cannot_exchange"), answer)
