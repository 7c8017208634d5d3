"""Reads which remedy the customer asks for. It only ever names a button: code alone accepts a choice."""

from assistant.language.guided import lexicon
from assistant.language.guided.utterance import Utterance

REMEDIES = ("refund", "replacement", "store_credit")


def wished_remedy(said: Utterance) -> str | None:
    """The one remedy that is named and not turned down."""
    wished = wished_remedies(said)
    return wished.pop() if len(wished) == 1 else None


def wished_remedies(said: Utterance) -> set[str]:
    return {
        remedy
        for clause in said.clauses
        for remedy in REMEDIES
        for found in lexicon.cue(f"wants_{remedy}").finditer(clause.text)
        if not lexicon.has("turned_down", clause.text[: found.start()])
    }
