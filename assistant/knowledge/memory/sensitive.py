"""What a note must never hold, whoever asks: it is shown to staff and sent to the model at every turn."""

import re

from assistant.language.card_numbers import may_hold_a_card_number
from assistant.language.words import fold

_SECRET = re.compile(
    r"""
      \b(?:card|carte|cb|visa|mastercard|amex)\b\D{0,20}(?:\d[\s.-]{0,3}){13,}   # said to be a card
    | •{4}                                              # a card that was masked in the message
    | \b[a-z]{2}\d\d(?=(?:[ -]?[a-z]){0,4}[ -]?\d)(?:[ -]?[a-z]){0,4}(?:[ -]?[a-z]?\d){10,}   # an IBAN
    | \b(?:iban|rib|cvv2?|cvc|cryptogramme|sort\ code|account\ number|numero\ de\ (?:compte|carte)
        |card\ number|security\ code|code\ de\ securite)\b.{0,30}\d{2}
    | \b(?:pass\ ?(?:word|phrase)s?|passwd|pwd|mots?[ -]de[ -]passe|mdp|code\ (?:secret|confidentiel|pin))\b
    | \bpin(?:\ code|\ number)?\W{1,3}(?:is\ |est\ )?\d{4}
    """,
    re.VERBOSE,
)
# Allergies, intolerances and what a driver must know, such as a wheelchair, are left out on purpose.
_CONDITION = re.compile(
    r"""\b(?:
      diabet\w+ | hiv | vih | sida | seropositi\w+ | (?:have|has|with)\ aids | hepatit\w+
    | cancers? | tumou?rs? | tumeurs? | leuka?emia | leucemie | chemo | chimio | ch[ei]mi?otherap\w+
    | epilep\w+ | asthm\w+ | hypertension | high\ blood\ pressure | heart\ (?:disease|condition) | cardiaque
    | multiple\ sclerosis | sclerose | alzheimer\w* | parkinson['’]?s | de\ parkinson | crohn\w*
    | dementia | demence | depression | depressi(?:f|ve) | bipola(?:r|ire) | schizophren\w+
    | pregnan(?:t|cy) | grossesse | (?:suis|est|etant)\ enceinte | enceinte\ de\ \w+\ (?:mois|semaines)
    )\b""",
    re.VERBOSE,
)


def is_sensitive(text: str) -> bool:
    plain = fold(text)
    return may_hold_a_card_number(plain) or bool(_SECRET.search(plain) or _CONDITION.search(plain))
