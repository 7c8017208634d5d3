"""Works out what the customer is after, by replaying the exchanges since the subject last changed."""

from dataclasses import dataclass, replace
from itertools import pairwise

from assistant.language.guided import options
from assistant.language.guided.assent import accepts
from assistant.language.guided.bystanders import without_questions
from assistant.language.guided.change_reactions import CHANGE_QUESTIONS, EXCHANGE_QUESTIONS, follow_up
from assistant.language.guided.intents import classify
from assistant.language.guided.labels import IDLE, LIKELY, UNSURE, Intent
from assistant.language.guided.matters import adds_details
from assistant.language.guided.note_requests import Note, note_in
from assistant.language.guided.note_retractions import faults_a_note
from assistant.language.guided.objections import is_an_objection
from assistant.language.guided.parts import Part, split_requests
from assistant.language.guided.quantities import count_alone, counts_in
from assistant.language.guided.reactions import reaction
from assistant.language.guided.reader import Reader
from assistant.language.guided.return_questions import subject_of
from assistant.language.guided.second_thoughts import may_take_back
from assistant.language.guided.titles import Titles
from assistant.language.guided.transcript import Exchange, Transcript
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.wording import Wording, filled_in, is_a_button, language_of_reply

RETURN_QUESTIONS = ("ask_picker", "ask_item", "ask_quantity", "ask_reason", "ask_another")
SLOT_QUESTIONS = ("ask_order", "ask_order_number", "ask_note", *RETURN_QUESTIONS, *CHANGE_QUESTIONS)
LISTING = ("ask_order", "ask_item", "ask_swap_item", "ask_reason", "ask_note", "menu")  # With numbers.
ABOUT_A_CARD = (
    "see_card",
    "card_again",
    "several_cards",
    "remedies_explained",
    "card_still_open",
    "other_card_stands",
)
# After any of these phrases, the next message may carry on the same subject.
OPENINGS = (*SLOT_QUESTIONS, *ABOUT_A_CARD, "menu")
MAX_EXCHANGES = 10
SHORT_WORDS = 6
IN_PASSING = ("question", "product", "smalltalk", "noted", "history")


@dataclass(frozen=True)
class Move:
    """One message of the customer's, and the question that it answers."""

    said: Utterance
    asked: str | None
    exchange: Exchange
    is_pick: bool = False  # One of the options offered, so not the customer's own words.
    note: Note | None = None  # To remember, whatever else the message is about.
    others: tuple[Part, ...] = ()  # The message's further requests, which `said` leaves out.


@dataclass(frozen=True)
class Topic:
    intent: Intent
    moves: tuple[Move, ...]
    aside: Intent | None = None  # To answer in passing, before asking the open question again.
    paused: tuple[Move, ...] = ()  # The moves that led to a card which may still be corrected.

    @property
    def said(self) -> Utterance:
        return self.moves[-1].said


def current_topic(transcript: Transcript, reader: Reader) -> tuple[Topic, Move]:
    """The topic, and the latest move, which is no part of it if it was made in passing."""
    exchanges = [Exchange(), *transcript.exchanges]
    start = len(exchanges) - 1
    while len(exchanges) - start < MAX_EXCHANGES and _asked(exchanges[start - 1]):
        start -= 1
    moves = [
        (before, _move(before, exchange, reader)) for before, exchange in pairwise(exchanges[start - 1 :])
    ]
    # The latest message matters most, then the one that opened the topic.
    reader.prepare([move.said for _, move in (moves[-1], *moves[:-1]) if not move.is_pick])
    topic = Topic(UNSURE, ())
    for before, move in moves:
        known = transcript.as_of(move.exchange)
        is_resumed = bool(topic.paused) and "card_still_open" in before.phrases
        if is_resumed and _names_only_an_order(move.said):
            topic = replace(topic, moves=(replace(move, asked=None),))  # "And 1043?" corrects no card.
            continue
        if topic.moves and move.asked in (*RETURN_QUESTIONS, "see_card"):
            # However it began, it has become one.
            topic = Topic(Intent("return"), topic.paused if is_resumed else topic.moves)
        elif topic.moves and move.asked in EXCHANGE_QUESTIONS:
            topic = replace(topic, intent=Intent("exchange"))
        topic = _advance(topic, move, _intent(topic, move, before, known, reader), known)
    return topic, moves[-1][1]


def _names_only_an_order(said: Utterance) -> bool:
    is_terse = len(said.words) <= SHORT_WORDS and not said.has("about_action")
    return bool(said.order_number) and is_terse and not said.reason and not said.names_goods


def _asked(exchange: Exchange) -> str | None:
    opening = next((key for key in OPENINGS if key in exchange.phrases), None)
    return "see_card" if opening in ABOUT_A_CARD or exchange.is_followed_by_a_card else opening


def _move(before: Exchange, exchange: Exchange, reader: Reader) -> Move:
    asked = _asked(before)
    # A note quoted so that it be forgotten is not one to keep, nor is an article's title.
    is_quoted = asked == "ask_note" or _picks_an_article(exchange.text, before)
    note, text = (
        (None, exchange.text) if is_quoted else note_in(exchange, before, may_ask=asked in (None, "menu"))
    )
    if "only_close" in before.phrases and before.passages and _wants_the_page(heard(text)):
        return Move(heard(before.passages[0]["title"]), asked, exchange, note=note)
    if "offer_return" in before.phrases and (button := _accepted_return(heard(text), before)):
        return Move(heard(button), asked, exchange, is_pick=True, note=note)
    offered = options.listed_in(before.answer) if asked else []
    if asked in LISTING and not offered:  # Asked again, with its buttons alone.
        offered = list(before.choices)
    text = options.spell_out(text, offered, newest_first=asked == "ask_order")
    if is_quoted or text in offered:
        return Move(heard(text), asked, exchange, is_pick=text in offered, note=note)
    said, others = split_requests(heard(text), reader, asked=asked)
    return Move(said, asked, exchange, note=note, others=others)


def _accepted_return(said: Utterance, before: Exchange) -> str | None:
    """A yes to the return of an order that can no longer be cancelled stands for the offer's button."""
    is_a_yes = said.is_only("agreement") or said.is_only("accepts_offer") or accepts(said)
    if not is_a_yes or said.names_goods or said.is_a_question or said.asks_for_a_person:
        return None
    say = Wording(language_of_reply(before.answer) or "")
    return say("button_return_all", **filled_in("offer_return", before.answer))


def _wants_the_page(said: Utterance) -> bool:
    return said.has("asks_for_the_page") and not said.has("negation") and len(said.words) <= SHORT_WORDS + 2


def _picks_an_article(text: str, before: Exchange) -> bool:
    return any(text == passage["title"] for passage in before.passages) and not is_a_button(text)


def _intent(topic: Topic, move: Move, before: Exchange, transcript: Transcript, reader: Reader) -> Intent:
    if move.note and not move.said.words:
        return Intent("noted")
    if move.is_pick and move.asked in SLOT_QUESTIONS and not move.said.asks_for_a_person:
        return UNSURE
    is_free = not (move.asked or (move.note and move.note.is_sure))
    if is_free and faults_a_note(move.said, before, transcript):
        return Intent("forget.wrong")
    if is_an_objection(move.exchange.text):
        return Intent("question.not_answered")
    if _picks_an_article(move.said.text, before):
        return Intent("question.shop")
    if change := follow_up(move.said, classify(move.said, reader), move.asked, before, transcript):
        return change
    if _accepts_a_person(move, before, transcript):
        return Intent("human")
    if subject_of(move.said, is_returning=transcript.is_about_a_return) and not move.said.asks_for_a_person:
        return Intent("question.shop")
    found, reacts = classify(move.said, reader), _reaction(topic, move, before, transcript)
    if not move.asked and _is_about_own_goods(move.said, found, transcript):
        found = Intent("order_status", LIKELY)
    is_a_recount = count_alone(move.said.words) and not move.said.has("about_order")
    if (
        found.name == "change_order"
        and is_a_recount
        and move.asked == "see_card"
        and transcript.open_proposals()
    ):
        return Intent("return")  # "Can you change it to 3?"
    is_about_the_order = any(map(move.said.has, ("about_order", "other_destination", "redirection")))
    if (
        found.name == "change_order"
        and reacts
        and reacts.name in ("return", "card")
        and not is_about_the_order
    ):
        return reacts  # Beside a card, "my mistake, it's the jeans" changes the card.
    is_a_change = found.name in ("change_address", "exchange") and reacts != Intent("card.replacement")
    if found.is_for_staff or is_a_change:
        return found
    if not reacts and not move.asked and adds_details(move.said, found, before):
        is_the_order = "cannot_check_amount" in before.phrases and move.said.order_number
        return Intent("refund_status.short" if is_the_order else "details")
    if before.query and move.said.follows_on and found.name in ("other", "unsure", "question"):
        return Intent("question.shop")
    # "Are refunds made to my card?" names a remedy, but asks for none.
    is_about_policy = found.label in ("question.shop", "question.window") and found.is_confident
    is_a_wish = move.said.has("asks_to_have")
    if reacts and is_about_policy and move.said.is_a_question and not is_a_wish:
        is_about_the_card = reacts.label in ("card.explain", "card.cancel") or move.said.has("what_next")
        is_a_wait = reacts.name == "refund_status" and not transcript.open_proposals()
        return reacts if is_about_the_card or is_a_wait or reacts.name == "order_status" else found
    return reacts or found


def _accepts_a_person(move: Move, before: Exchange, transcript: Transcript) -> bool:
    """Unless the yes goes on to answer a question, or to ask for what the model does itself."""
    said = heard(move.exchange.text)
    # A yes cannot be for "Which order?", so it is for the button that was named beside that question.
    is_offered = "offer_person" in before.phrases or {"person_button", "ask_order"} <= before.phrases
    if not is_offered or not accepts(said) or "ask_another" in before.phrases or _wants_the_page(said):
        return False
    if move.asked in SLOT_QUESTIONS and _fills_a_slot(said, transcript):
        return False
    if transcript.open_proposals() and (said.has("remedy") or _fills_a_slot(said, transcript)):
        return False
    return not (
        said.has("give_back") or said.has("says_cancel") or (said.claims_a_fault and said.names_goods)
    )


def _is_about_own_goods(said: Utterance, found: Intent, transcript: Transcript) -> bool:
    """From someone who ordered one, "I want my robot" is no small talk."""
    is_chat = found.label in ("smalltalk.bot", "smalltalk.abilities", "smalltalk.okay")
    return is_chat and said.has("own_goods") and _names_a_title(said, transcript)


def _reaction(topic: Topic, move: Move, before: Exchange, transcript: Transcript) -> Intent | None:
    """The intent of a message that only makes sense after what came before. `UNSURE` carries a topic on."""
    said, is_asked = move.said, move.asked in SLOT_QUESTIONS
    if found := reaction(said, before, transcript, is_asked=is_asked):
        return found
    if is_asked and _waves_away(move) and not _fills_a_slot(said, transcript):
        return Intent("never_mind")
    if move.asked == "ask_another" and any(map(said.has, ("affirmation", "another_unit", "same_unit"))):
        return UNSURE
    is_early_wish = (
        said.has("remedy") and not said.has("about_pending_refund") and not said.has("about_person")
    )
    if is_asked and topic.intent.name == "return" and is_early_wish:
        return UNSURE if _fills_a_slot(said, transcript) else Intent("question.remedy")
    return None


def _waves_away(move: Move) -> bool:
    said = move.said
    asks_for_more = said.is_a_question or said.has("about_action") or said.has("about_person")
    if len(said.words) > 2 * SHORT_WORDS or asks_for_more:
        return False
    is_none = move.asked == "ask_order" and (said.is_only("none_of_them") or said.is_only("not_the_subject"))
    return is_none or said.has("never_mind") or said.has("gives_up")


def _advance(topic: Topic, move: Move, intent: Intent, transcript: Transcript) -> Topic:
    carried_on = replace(topic, moves=(*topic.moves, move), aside=None)
    if topic.moves and move.asked in SLOT_QUESTIONS and not _leaves_the_question(topic, move, transcript):
        if _takes_leave(topic, move.said, intent):
            return Topic(Intent("smalltalk.bye"), (replace(move, asked=None),))
        if _answers(topic, move, intent, transcript):
            return carried_on
        if (
            intent.name in (*IN_PASSING, "other", "unsure", "change_order")
            and intent.label != "smalltalk.bye"
        ):
            return replace(topic, aside=intent)
    if topic.moves and move.asked == "see_card":
        if intent.name == "card":
            return Topic(intent, topic.moves)
        if _amends(move.said, intent, transcript):
            return replace(carried_on, intent=Intent("return"))
        if transcript.open_proposals() and may_take_back(move.said, intent):
            return Topic(Intent("card.unsure"), topic.moves)
        if intent.name == "question" and transcript.open_proposals():
            return Topic(intent, topic.moves)  # The card can still be corrected afterwards.
        if intent.name == "order_status" and transcript.open_proposals():
            return Topic(intent, (replace(move, asked=None),), paused=topic.moves)
    if move.asked == "menu":  # "A problem with order 1042", then "Return an item".
        return replace(carried_on, intent=intent)
    return Topic(intent, (replace(move, asked=None),))


def _leaves_the_question(topic: Topic, move: Move, transcript: Transcript) -> bool:
    """No question holds the customer: they can wave it away, and it lapses once it was asked in vain."""
    said = move.said
    if move.is_pick:
        return False
    if (move.note and not move.note.is_sure) or (said.has("no_return") and said.has("asks_to_know")):
        return True
    if topic.intent.name != "order_status" and said.has("asks_of_a_parcel") and not said.reason:
        return not (said.has("about_money") or said.has("about_returning")) and _names_a_title(
            said, transcript
        )
    if _fills_a_slot(said, transcript):
        return False
    was_in_vain = "not_followed" in transcript.previous.phrases and len(said.words) > SHORT_WORDS
    return was_in_vain or said.has("not_the_subject")


def _takes_leave(topic: Topic, said: Utterance, intent: Intent) -> bool:
    """A question is asked again after one thank-you, but not after a second or a goodbye."""
    was_thanked = topic.aside is not None and topic.aside.label == "smalltalk.thanks"
    if intent.label == "smalltalk.thanks" and (said.has("closing") or was_thanked):
        return True
    return said.is_only("closing")


def _answers(topic: Topic, move: Move, intent: Intent, transcript: Transcript) -> bool:
    """Whether a message is an attempt to answer the open question, rather than a change of subject."""
    said = move.said
    if intent.name == "accident" or (intent.name == "human" and said.has("about_person")):
        return False
    if intent.is_for_staff and (said.is_a_question or intent.name != "question"):
        return False
    if intent.is_for_staff or intent.label == "unsure.upset":
        return _gives_what_was_asked(move, transcript) or (move.asked == "ask_reason" and bool(said.reason))
    if move.is_pick or (intent == UNSURE and not said.is_a_question):
        return True
    if intent.name in ("question", "other", "unsure") and said.is_a_question and move.asked != "ask_note":
        is_a_guess = not intent.is_confident or len(said.words) <= 3  # "The vase?"
        return is_a_guess and _fills_a_slot(said, transcript)
    if intent.name in (topic.intent.name, "unsure", "other") or not intent.is_confident:
        return True
    if intent.name in IN_PASSING and not said.is_a_question and _gives_what_was_asked(move, transcript):
        return True  # Whatever else it talks of: "Sorry, that was the invoice. It's 1042."
    if move.asked == "ask_note":
        return intent.name in ("remember", "question", "change_order") and "?" not in said.text
    if move.asked == "ask_reason" and said.reason:
        return True
    is_plain = len(said.words) <= SHORT_WORDS and not said.has("about_action") and "?" not in said.text
    return is_plain and _fills_a_slot(said, transcript)


def _amends(said: Utterance, intent: Intent, transcript: Transcript) -> bool:
    """Whether a message corrects the card just shown, or adds to it."""
    is_marked = said.has("correction") or said.has("addition")
    if intent.is_for_staff or intent.name in ("change_address", "exchange", "product"):
        return False
    if not transcript.open_proposals() or (intent.name == "question" and said.is_a_question):
        return False
    if (said.has("second_thought") or said.has("negated")) and counts_in(said.words) and intent.name in IDLE:
        return True  # A new count, however it is put, must not leave the old one standing.
    if said.has("struck_out") and not said.has("about_order") and _names_a_title(said, transcript):
        return True  # "Remove the lamp" cancels no order.
    if intent.is_confident and intent.name not in {"return", *IDLE}:
        is_terse = len(said.words) <= SHORT_WORDS and not said.has("about_action")
        return is_marked and (is_terse or intent.name == "question") and _fills_a_slot(said, transcript)
    names_nothing = not (said.order_number or said.names_goods or said.has("about_order"))
    is_of_the_card = names_nothing and not _names_a_title(said, transcript)  # "It's too big."
    return (is_marked or is_of_the_card or intent.name != "return") and _fills_a_slot(said, transcript)


def _gives_what_was_asked(move: Move, transcript: Transcript) -> bool:
    if move.asked in ("ask_order", "ask_order_number") and move.said.order_number:
        return True
    if move.asked == "ask_quantity":
        return any(count_alone(clause.text.split()) for clause in move.said.clauses)
    return move.asked in ("ask_order", "ask_item", "ask_picker") and _names_a_title(move.said, transcript)


def _fills_a_slot(said: Utterance, transcript: Transcript) -> bool:
    said = without_questions(said)
    if said.order_number or said.reason or said.names_goods or count_alone(said.words):
        return True
    return _names_a_title(said, transcript)


def _names_a_title(said: Utterance, transcript: Transcript) -> bool:
    return bool(Titles(dict(enumerate(transcript.titles()))).find(said.words))
