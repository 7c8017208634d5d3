"""Tells when a customer takes back what they said: they want no return, or not that one."""

from assistant.guided import lexicon
from assistant.guided.clauses import Stance
from assistant.guided.labels import Intent
from assistant.guided.titles import Titles
from assistant.guided.transcript import Transcript
from assistant.guided.utterance import Utterance


def is_leaving(said: Utterance) -> bool:
    """As in "I don't like the vase much but I'll keep it", with nothing else claimed or asked for."""
    last = max((each.start for each in said.clauses if _gives_up(each.text)), default=None)
    if last is None or said.asks_for_a_person or said.has("the_rest") or said.has("one_more"):
        return False
    goods = {lexicon.meanings(word) for word in said.words if lexicon.is_good(word)}
    for clause in said.clauses:
        if _gives_up(clause.text):
            if any(map(lexicon.is_good, clause.text.split())) and not lexicon.has("no_return", clause.text):
                return False  # "I'll keep the vase" may leave the rest of a card standing.
        elif clause.start > last and (clause.stance is Stance.CLAIMED or _asks_for_more(clause.text)):
            return False
    return len(goods) <= 1 and not said.has("asks_where") and not said.has("wants_to_know")


def _gives_up(clause: str) -> bool:
    if lexicon.has("supposition", clause) or lexicon.has("opens_a_question", clause):
        return False
    keeps = lexicon.has("keeps", clause) and not lexicon.has("kept_in_mind", clause)
    return keeps or (lexicon.has("no_return", clause) and not lexicon.has("remedy", clause))


def _asks_for_more(clause: str) -> bool:
    names_goods = any(map(lexicon.is_good, clause.split()))
    return names_goods or any(
        lexicon.has(cue, clause) for cue in ("remedy", "opens_a_question", "asks_to_know")
    )


def corrects_a_card(said: Utterance, transcript: Transcript) -> bool:
    """As in "sorry, I meant the mirror", however long ago the card was shown."""
    is_marked = said.has("second_thought") or said.has("spares") or said.has("strikes_out")
    is_about_more = said.is_a_question or said.has("remedy") or said.has("about_cancelling")
    if not is_marked or is_about_more or said.has("asks_to_know") or not transcript.open_proposals():
        return False
    return bool(Titles(dict(enumerate(transcript.titles()))).find(said.words))


def may_take_back(said: Utterance, intent: Intent) -> bool:
    """A message after a card that asks for nothing known, yet negates or corrects."""
    is_idle = intent.label in ("smalltalk.okay", "other", "unsure", "unsure.vague")
    return is_idle and (said.has("second_thought") or said.has("caveat")) and not said.is_a_question
