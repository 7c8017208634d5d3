"""What a note must never hold, whoever asks: it is shown to staff and sent to the model at every turn."""

import re

from assistant.words import fold

_SECRET = re.compile(
    r"""
      (?<![\d+])(?:\d[\s.-]{0,3}){14,}                  # a card, even mistyped; no phone number is as long
    | •{4}                                              # a card that was masked in the message
    | \b[a-z]{2}\d\d(?=(?:[ -]?[a-z]){0,4}[ -]?\d)(?:[ -]?[a-z]){0,4}(?:[ -]?[a-z]?\d){10,}   # an IBAN
    | \b(?:iban|rib|cvv2?|cvc|cryptogramme|sort\ code|account\ number|numero\ de\ (?:compte|carte)
        |card\ number|security\ code|code\ de\ securite)\b.{0,30}\d{2}
    | \b(?:pass\ ?(?:word|phrase)s?|passwd|pwd|mots?[ -]de[ -]passe|mdp|code\ (?:secret|confidentiel|pin))\b
    | \bpin(?:\ code|\ number)?\W{1,3}(?:is\ |est\ )?\d{4}
    """,
    re.VERBOSE,
)


def holds_a_secret(text: str) -> bool:
    return bool(_SECRET.search(fold(text)))
