"""Tells when a customer takes back a note, or finds it wrong."""

from assistant.language.guided.transcript import Exchange, Transcript
from assistant.language.guided.utterance import Utterance


def takes_back_a_note(said: Utterance, before: Exchange, transcript: Transcript) -> bool:
    if "noted" in before.phrases and "see_card" not in before.phrases and said.is_only("never_mind"):
        return True
    if not said.is_only("forget_that"):
        return False
    subjects = (each.phrases for each in reversed(transcript.exchanges[:-1]))
    latest = next((each for each in subjects if each.isdisjoint({"welcome", "okay"})), frozenset[str]())
    return not latest.isdisjoint({"noted", "notes", "reminder"}) and "see_card" not in latest


def faults_a_note(said: Utterance, before: Exchange, transcript: Transcript) -> bool:
    """A note is the customer's own sentence, so it cannot be patched with "21, not 12": it must go."""
    if said.has("changes_a_note"):
        return bool(transcript.notes or transcript.current.outcomes)
    is_a_correction = said.has("second_thought") and not said.is_a_question and not said.has("about_order")
    is_about_goods = said.reason or said.names_goods or said.has("about_action")
    has_a_detail = said.has("negation") or any(word.isdigit() for word in said.words)
    return "noted" in before.phrases and is_a_correction and has_a_detail and not is_about_goods
