"""Sets aside the goods that a customer only asks about, which are never goods to return."""

from assistant.language.guided.clauses import Stance
from assistant.language.guided.lexicon import has
from assistant.language.guided.utterance import Utterance, heard


def without_questions(said: Utterance) -> Utterance:
    """The message less clauses such as "when does the torch ship"."""
    text = said.normalized
    for clause in reversed(said.clauses):
        if has("asks_about_goods", clause.text) and clause.stance is not Stance.CLAIMED:
            text = text[: clause.start] + text[clause.start :].replace(clause.text, "", 1)
    return said if text == said.normalized else heard(text.strip(" ,.?"))
