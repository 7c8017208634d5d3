"""Says plainly what the model cannot do, and offers a person."""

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
    offer = decline(turn, "cannot_invoice")
    if turn.latest.said.has("receipt_paper"):
        return offer
    return (
        articles.look_up(turn, closing=offer)
        or articles.look_up(turn, closing=offer, query=turn.say("query_invoice"))
        or articles.with_closest(turn, offer)
    )


def payment(turn: Turn) -> Answer:
    """No page explains money that has left the customer's account."""
    return (decline if turn.latest.said.has("charged") else help_or_decline)(turn, "cannot_payment")


def discount(turn: Turn) -> Answer:
    """The help is searched for the subject, since the customer's words are all about their purchase."""
    offer = decline(turn, "cannot_discount")
    query = turn.say("query_forgotten_code" if turn.latest.said.has("a_code") else "query_price_drop")
    return articles.look_up(turn, closing=offer, query=query) or offer


def stock(turn: Turn) -> Answer:
    """A page may say how restocking works, but not whether this item is in stock."""
    return (decline if turn.latest.said.names_goods else help_or_decline)(turn, "cannot_stock")
