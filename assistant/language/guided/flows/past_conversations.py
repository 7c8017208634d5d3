"""Finds what was said in the customer's earlier conversations."""

from assistant.language.guided.plain_words import clip
from assistant.language.guided.turn import Answer, Turn

MAX_QUERY = 200
MAX_QUOTED = 600
ROLES = ("customer", "assistant", "staff")


def quote_earlier_words(turn: Turn) -> Answer:
    said = turn.latest.said
    if "search_history" not in turn.tools:
        return turn.with_person(turn.say("no_history"))
    result = turn.call("search_history", query=said.text[:MAX_QUERY])
    if result.get("error") == "memory_off":
        return Answer(turn.say("note_memory_off"))
    if "error" in result:
        return turn.with_person(turn.say("no_history"))
    passages = [each for each in result.get("passages") or [] if each.get("role") in ROLES]
    if not passages:
        return Answer(turn.say("nothing_earlier"))
    wants_own_words = said.has("i_said")
    best = min(passages, key=lambda each: (each["role"] == "customer") != wants_own_words)
    lead = turn.say(f"quote_{best['role']}", date=turn.say.date(best["date"]))
    closing = Answer(turn.say("back_to_it" if turn.topic.aside else "may_have_changed"))
    return turn.quote(lead, clip(best["text"], MAX_QUOTED), closing)
