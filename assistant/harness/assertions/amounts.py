"""Whether the records bear out an amount. What is said to be paid back must be a request's own."""

import re
from decimal import Decimal

from assistant.harness.assertions.evidence import Evidence
from assistant.harness.assertions.figures import Figure, amounts_in, currencies_in
from assistant.harness.assertions.sentences import EARLIER, Sentence

_SUPPOSED = re.compile(
    r"\b(?:if|would|could|can(?! confirm)|also|instead|si|\w{2,}r(?:ait|aient|iez)|peu[xt]|pouvez|aussi"
    r"|plutot)\b"
)
_ENDED = re.compile(r"cancel|withdr|expire|refus|declin|replac|annul|retire|remplac")
_ARITHMETIC = re.compile(
    r"[+=]|\b(?:total\w*|together|both|combined|differen\w+|left|remain\w+|rest|more|less|short|shy|away"
    r"|plus|minus|includ\w+|exclud\w+|without|items|goods|en tout|ensemble|les deux|rest\w+|manqu\w+|moins"
    r"|soit|compris\w*|inclus\w*|hors|articles)\b"
)
_AMOUNT_OF = re.compile(
    r"\b(?:(?P<remedy>refund\w*|reimburs\w+|vouchers?|returns?|request|credit\w*|back|paid you|receive|get"
    r"|card|proposal|owed?|rembours\w+|bon|retour|demande|avoir|recevr\w+|recuper\w+|carte|proposition"
    r"|vers[ée]e?s?)|(?P<price>costs?|priced?|you (?:have )?paid|charged?|order|delivery|shipping|postage"
    r"|fees?|above|over|under|below|than|exceed\w*|threshold|limit|from|each|cout\w+|prix"
    r"|avez (?:paye|regle)|factur\w+|commande|livraison|frais|port|dessus|dela|depass\w+|superieur\w*"
    r"|inferieur\w*|seuil|plus de|moins de|partir|des))\b"
)


def invents_an_amount(sentence: Sentence, evidence: Evidence) -> bool:
    for amount in amounts_in(sentence.text):
        signs = currencies_in(sentence.text[amount.start : amount.end])
        if (signs and evidence.currencies and not signs <= evidence.currencies) or not _is_known(
            amount, sentence, evidence
        ):
            return True
    return False


def _is_known(amount: Figure[Decimal], sentence: Sentence, evidence: Evidence) -> bool:
    value, text, is_stated = amount.value, sentence.text, sentence.is_stated(amount.start, amount.end)
    subject = sentence.nearest(_AMOUNT_OF, amount.start, amount.end)
    is_remedy = is_stated and subject and subject["remedy"] and sentence.is_stated(*subject.span())
    if not subject and re.match(r"\W*(?:total|amount|montant)", text):  # Of what was last spoken of.
        is_remedy = any(each["remedy"] for each in list(_AMOUNT_OF.finditer(sentence.before))[-1:])
    here = [each for each in evidence.standings if each.is_here and each.amounts]
    if is_remedy and here and not _SUPPOSED.search(text):
        live = [each.amounts for each in [each for each in here if each.stage] or here]
        others = (each.amounts for each in evidence.standings if EARLIER.search(text) or _ENDED.search(text))
        named = {each.value for each in amounts_in(sentence.around)}
        if value in evidence.sum_terms and any(named & (each - {value}) for each in live):
            return True  # A step on the way to the request's own amount, which is given too.
        return value in evidence.vouched_amounts.union({sum(map(max, live), Decimal())}, *live, *others)
    known = evidence.shops_amounts.union(*(each.amounts for each in evidence.standings))
    if not is_remedy:  # Asking for a sum does not make it due.
        known |= evidence.customers_amounts
    if value in known:
        return True
    if not _ARITHMETIC.search(text):  # Then only a sum whose terms are shown: many a figure is some sum.
        known &= {each.value for each in amounts_in(sentence.around)}
    return any({value - each, value + each} & (known - {each}) for each in known)
