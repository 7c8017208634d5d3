"""Picks out of a message what the customer wants remembered, in their own words."""

import re
import unicodedata

from assistant.guided import lexicon
from assistant.guided.text import fold, sentences
from assistant.guided.utterance import Utterance


def split_note(text: str) -> tuple[str | None, str]:
    """The note, if there is one, and the rest of the message."""
    parts = sentences(unicodedata.normalize("NFC", text))
    for index, sentence in enumerate(parts):
        if note := _note_in(sentence):
            rest = "\n".join(parts[:index] + parts[index + 1 :])
            return note, "" if Utterance(rest).is_only("courtesy") else rest
    return None, text


def _note_in(sentence: str) -> str | None:
    folded = _fold_in_place(sentence)
    if found := lexicon.cue("remember_that").search(folded):
        note = sentence[found.end() :]
    elif (found := lexicon.cue("preference").search(folded)) and _is_lasting(sentence):
        note = sentence[found.start() :]
    else:
        return None
    if courtesy := lexicon.cue("closing_courtesy").search(_fold_in_place(note)):
        note = note[: courtesy.start()]
    note = note.lstrip("'’").strip(" ,:;.!?\N{NO-BREAK SPACE}")
    said = Utterance(note)
    # "Please note that the vase is broken" is a claim.
    is_a_claim = said.reason in ("damaged", "defective", "missing", "wrong_item") or said.has("give_back")
    return note if len(said.words) > 1 and not is_a_claim else None


def _is_lasting(sentence: str) -> bool:
    said = Utterance(sentence)
    is_for_now = said.order_number or said.has("remedy") or said.has("about_person") or "?" in sentence
    return said.has("preference_subject") and not is_for_now and not said.has("about_forgetting")


def _fold_in_place(text: str) -> str:
    """Fold letter for letter, so that positions in the result are positions in the text."""
    folded = text.lower() if text.isascii() else "".join(fold(letter)[:1] or " " for letter in text)
    return re.sub(r"['-]", " ", folded)
