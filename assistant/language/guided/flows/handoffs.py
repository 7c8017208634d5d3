"""Passes the conversation to a person, with the facts that they will need."""

from assistant.language.guided.flows.finding import recent_number, typed_number
from assistant.language.guided.flows.tracking import offered_over
from assistant.language.guided.gist import gist
from assistant.language.guided.plain_words import clip
from assistant.language.guided.turn import Answer, CallsNeeded, Turn
from assistant.language.guided.utterance import heard

MAX_REASON = 1000
QUOTED_EXCHANGES = 3
TERSE_WORDS = 5


def ask_for_person(turn: Turn) -> Answer:
    wish = heard(gist(turn.topic.said))  # Without what it denies.
    is_asked_for = wish.has("about_person") and (wish.has("wants") or len(wish.words) <= TERSE_WORDS)
    has_a_cue = any(map(wish.has, ("about_person", "about_contact", "about_talking")))
    was_offered = "offer_person" in turn.transcript.previous.phrases
    is_asked_for |= was_offered and wish.has("wants") and len(wish.words) <= TERSE_WORDS
    is_named = (
        is_asked_for
        or wish.asks_for_a_person
        or (turn.topic.intent.is_confident and (has_a_cue or was_offered))
    )
    if not is_named and not turn.topic.intent.is_certain:  # A handoff cannot be taken back.
        return turn.with_person(turn.say("tell_me_more"))
    number = typed_number(turn) or recent_number(turn)
    about = turn.say("staff_order", number=number) if number else ""
    return hand_off(turn, f"{turn.say('staff_person')} {about}".strip())


def out_of_answers(turn: Turn) -> Answer:
    return hand_off(turn, turn.say("staff_stuck"))


def as_the_help_says(turn: Turn, title: str) -> Answer:
    return hand_off(turn, turn.say("staff_referred", title=title))


def hand_off(turn: Turn, summary: str, *, first: str = "") -> Answer:
    """A handoff ends the turn, so what the customer must know is said `first`."""
    recent = [exchange.text for exchange in turn.transcript.exchanges if exchange.text]
    words = " / ".join(clip(text, 250) for text in recent[-QUOTED_EXCHANGES:])
    reason = clip(f"{summary} {turn.say('staff_words', words=words)}", MAX_REASON)
    try:
        result = turn.call("handoff", reason=reason, **offered_over(turn))
    except CallsNeeded as needed:
        needed.text = first
        raise
    if "error" in result:
        return Answer(f"{turn.say('no_person')} {turn.say('contact_shop')}")
    return Answer(turn.say("confirm_on_card" if result.get("state") == "proposed" else "handed_off"))
