"""Works out what the customer is after, by replaying the exchanges since the subject last changed."""

from dataclasses import dataclass, replace

from assistant.guided import options
from assistant.guided.intents import IDLE, UNSURE, Classifier, Intent, classify
from assistant.guided.note_requests import split_note
from assistant.guided.quantities import count_alone
from assistant.guided.reactions import reaction
from assistant.guided.titles import Titles
from assistant.guided.transcript import Exchange, Transcript
from assistant.guided.utterance import Utterance

RETURN_QUESTIONS = ("ask_item", "ask_quantity", "ask_reason", "ask_another")
SLOT_QUESTIONS = ("ask_order", "ask_order_number", "ask_note", *RETURN_QUESTIONS)
ABOUT_A_CARD = ("see_card", "card_again", "several_cards", "remedies_explained")
# After any of these phrases, the next message may carry on the same subject.
OPENINGS = (*SLOT_QUESTIONS, *ABOUT_A_CARD, "menu")
MAX_EXCHANGES = 10
SHORT_WORDS = 6


@dataclass(frozen=True)
class Move:
    """One message of the customer's, and the question that it answers."""

    said: Utterance
    asked: str | None
    exchange: Exchange
    is_pick: bool = False  # One of the options offered, so not the customer's own words.


@dataclass(frozen=True)
class Topic:
    intent: Intent
    moves: tuple[Move, ...]
    aside: Intent | None = None  # To answer in passing, before asking the open question again.
    note: str | None = None  # To remember, whatever else the message is about.

    @property
    def said(self) -> Utterance:
        return self.moves[-1].said


def current_topic(transcript: Transcript, classifier: Classifier) -> Topic:
    exchanges = [Exchange(), *transcript.exchanges]
    start = len(exchanges) - 1
    while len(exchanges) - start < MAX_EXCHANGES and _asked(exchanges[start - 1]):
        start -= 1
    topic = Topic(UNSURE, ())
    for before, exchange in zip(exchanges[start - 1 :], exchanges[start:], strict=False):
        # A note quoted so that it be forgotten is not one to keep.
        note, rest = (None, exchange.text) if _asked(before) == "ask_note" else split_note(exchange.text)
        move, known = _move(rest, before, exchange), transcript.as_of(exchange)
        if topic.moves and move.asked in (*RETURN_QUESTIONS, "see_card"):
            topic = replace(topic, intent=Intent("return"))  # However it began, it has become one.
        if note and not move.said.words:
            intent = Intent("noted")
        else:
            intent = _reaction(topic, move, before, known) or classify(move.said, classifier)
        topic = replace(_advance(topic, move, intent, known), note=note)
    return topic


def _asked(exchange: Exchange) -> str | None:
    opening = next((key for key in OPENINGS if key in exchange.phrases), None)
    return "see_card" if opening in ABOUT_A_CARD else opening


def _move(text: str, before: Exchange, exchange: Exchange) -> Move:
    asked = _asked(before)
    offered = options.listed_in(before.answer) if asked else []
    text = options.spell_out(text, offered, newest_first=asked == "ask_order")
    return Move(Utterance(text), asked, exchange, is_pick=text in offered)


def _reaction(topic: Topic, move: Move, before: Exchange, transcript: Transcript) -> Intent | None:
    """The intent of a message that only makes sense after what came before. `UNSURE` carries a topic on."""
    said, is_asked = move.said, move.asked in SLOT_QUESTIONS
    if is_asked and move.is_pick:
        return UNSURE
    if found := reaction(said, before, transcript, is_asked=is_asked):
        return found
    if move.asked == "ask_another" and any(map(said.has, ("affirmation", "another_unit", "same_unit"))):
        return UNSURE
    is_early_wish = (
        said.has("remedy") and not said.has("about_pending_refund") and not said.has("about_person")
    )
    if is_asked and topic.intent.name == "return" and is_early_wish:
        return UNSURE if _fills_a_slot(said, transcript) else Intent("question.remedy")
    return None


def _advance(topic: Topic, move: Move, intent: Intent, transcript: Transcript) -> Topic:
    carried_on = Topic(topic.intent, (*topic.moves, move))
    if topic.moves and move.asked in SLOT_QUESTIONS:
        if _answers(topic, move, intent, transcript):
            return carried_on
        if intent.name in ("question", "smalltalk", "noted") and intent.label != "smalltalk.bye":
            return Topic(topic.intent, topic.moves, aside=intent)
    if topic.moves and move.asked == "see_card":
        if intent.name == "card":
            return Topic(intent, topic.moves)
        if _amends(move.said, intent, transcript):
            return replace(carried_on, intent=Intent("return"))
    if move.asked == "menu":  # "A problem with order 1042", then "Return an item".
        return replace(carried_on, intent=intent)
    return Topic(intent, (replace(move, asked=None),))


def _answers(topic: Topic, move: Move, intent: Intent, transcript: Transcript) -> bool:
    """Whether a message is an attempt to answer the open question, rather than a change of subject."""
    said = move.said
    if intent.name == "accident" or (intent.name == "human" and said.has("about_person")):
        return False
    if intent.name in (topic.intent.name, "unsure", "other") or not intent.is_confident:
        return True
    if move.asked == "ask_note":
        return intent.name in ("remember", "question", "change_order") and "?" not in said.text
    if move.asked == "ask_reason" and said.reason:
        return True
    is_plain = len(said.words) <= SHORT_WORDS and not said.has("about_action") and "?" not in said.text
    return is_plain and _fills_a_slot(said, transcript)


def _amends(said: Utterance, intent: Intent, transcript: Transcript) -> bool:
    """Whether a message corrects the card just shown, or adds to it."""
    if not transcript.open_proposals() or (intent.is_confident and intent.name not in {"return", *IDLE}):
        return False
    is_marked = said.has("correction") or said.has("addition")
    return (is_marked or intent.name != "return") and _fills_a_slot(said, transcript)


def _fills_a_slot(said: Utterance, transcript: Transcript) -> bool:
    if said.order_number or said.reason or said.names_goods or count_alone(said.words):
        return True
    return bool(Titles(dict(enumerate(transcript.titles()))).find(said.words))
