"""Passes on what a skill says to customers. Its instructions are prose, which this model cannot follow."""

import re

from assistant.language.guided.plain_words import clip
from assistant.language.guided.turn import Answer, Interrupted, Turn
from assistant.language.guided.wording import recognise

LOAD = "load_skill"
HEADINGS = {"en": "For the customer", "fr": "Pour le client"}
SKILLS_BY_REASON = {"damaged": "damaged-parcel", "changed_mind": "withdrawal"}
NOT_CANCELLED = {"status_pending", "status_shipped", "status_delivered"}
CLOSINGS = ("see_card", "offer_person", "contact_shop")
MAX_PAGES = 4
MAX_CHARACTERS = 1500


def with_advice(turn: Turn, answer: Answer) -> Answer:
    """The advice goes before the answer's last part, which says what to do next."""
    closing = next((turn.say(key) for key in CLOSINGS if turn.say(key) in answer.text), "")
    name = _fitting_skill(turn, answer) if closing and not turn.topic.aside else None
    if not name or not _is_on(turn, name) or _was_loaded_before(turn, name):
        return answer
    if not (advice := _for_the_customer(_load(turn, name), turn.say.language)):
        return answer
    facts, _, rest = answer.text.partition(closing)
    lead = "quote_built_in_skill" if turn.call(LOAD, name=name).get("built_in") else "quote_skill"
    quoted = turn.quote(turn.say(lead), advice, Answer(closing + rest, answer.choices))
    return quoted.after(facts.strip())


def _fitting_skill(turn: Turn, answer: Answer) -> str | None:
    phrases = recognise(answer.text)
    if "see_card" in phrases:
        looked_up = turn.transcript.outcomes("lookup_order")[:1]
        if any(each.content.get("status") == "pending" for each in looked_up):
            return None  # The advice is on parcels, and none has left.
        if any(move.asked == "ask_reason" and not move.said.claims_a_fault for move in turn.topic.moves):
            return None  # The advice is that no reason is needed, and one was just asked for.
        calls = (each for each in turn.transcript.current.outcomes if each.content.get("state") == "proposed")
        return next(
            filter(None, (SKILLS_BY_REASON.get(each.arguments.get("reason", "")) for each in calls)), None
        )
    if any(move.said.has("has_looked") for move in turn.topic.moves):
        return None  # The advice is to look for it.
    is_worried = any(move.said.has("not_received") for move in turn.topic.moves)
    is_worried |= not phrases.isdisjoint({"cannot_trace", "overdue"})
    return "late-delivery" if is_worried and phrases & NOT_CANCELLED else None


def _is_on(turn: Turn, name: str) -> bool:
    return LOAD in turn.tools and bool(re.search(rf"^- {name}(?::|$)", turn.system, re.MULTILINE))


def _was_loaded_before(turn: Turn, name: str) -> bool:
    earlier = (each for exchange in turn.transcript.exchanges[:-1] for each in exchange.outcomes)
    return any(each.tool == LOAD and each.content.get("skill") == name for each in earlier)


def _load(turn: Turn, name: str) -> str:
    """A skill's text, or nothing if it cannot be loaded: the answer is whole without it."""
    try:
        first = turn.call(LOAD, name=name)
        later = range(2, min(first.get("pages", 1), MAX_PAGES) + 1)
        pages = [first, *turn.call_each(LOAD, [{"name": name, "page": page} for page in later])]
    except Interrupted:  # No step is left.
        return ""
    if any("text" not in page for page in pages):
        return ""
    text = "".join(page["text"] for page in pages)
    # Of a skill that goes on, the last section that was read may be unfinished.
    return text.rpartition("\n#")[0] if "next" in pages[-1] else text


def _for_the_customer(skill: str, language: str) -> str:
    """The section under that heading, with each paragraph or list item on one line."""
    heading = rf"^#{{1,6}} +{HEADINGS[language]}[^\w\n]*\n"
    section = re.search(rf"{heading}(.*?)(?=^#{{1,6}} |\Z)", skill, re.MULTILINE | re.DOTALL | re.IGNORECASE)
    blocks = re.split(r"\n\s*\n|\n(?= *(?:[-*]|\d+\.) )", section[1].strip()) if section else []
    return clip("\n".join(" ".join(block.split()) for block in blocks), MAX_CHARACTERS)
