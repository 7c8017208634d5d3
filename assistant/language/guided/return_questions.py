"""Recognises what customers ask about a return under way, mostly without naming it: "and who pays?"."""

from assistant.language.guided.utterance import Utterance

# Each has a cue, `asks_return_*`, and the words to search the help for, `query_*`.
SUBJECTS = ("cost", "refund_delay", "sending")


def subject_of(said: Utterance, *, is_returning: bool) -> str | None:
    """Out of a return, only a question on its cost is told from one on a parcel or a refund."""
    if said.reason or said.order_number:
        return None
    if not is_returning:
        is_asked = said.has("asks_return_cost") and said.has("about_returning") and said.is_a_question
        return "cost" if is_asked else None
    return next((each for each in SUBJECTS if said.has(f"asks_return_{each}")), None)
