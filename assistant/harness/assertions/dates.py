"""Whether the records bear out a delivery date.

Parcels arrive in countless words, so a day or a delay is taken for a delivery's unless it is another event's.
"""

import re
from datetime import date, timedelta

from assistant.harness.assertions.evidence import Evidence
from assistant.harness.assertions.figures import Figure, days_in, delays_in
from assistant.harness.assertions.grants import Thing, last_thing
from assistant.harness.assertions.sentences import Sentence

SHORTEST_WINDOW_DAYS = 14  # With no event named, so long a delay is the time allowed for a return.
_DATE_OF = re.compile(
    r"(?<!from )(?<!after )(?<!of )(?<!since )(?<!apres la )(?<!suivant la )(?<!compter de la )"
    r"(?<!partir de la )\b(?:(?P<delivery>deliver\w*|arriv\w+|(?:be|is) (?:with you|there|at your|in your)"
    r"|reach\w* you|gets? (?:there|to you)|(?:receive|get|have|expect) (?:it|them|your|the)|expected|eta"
    r"|due|land\w*|show up|turn up|shipp\w+|ships?|dispatch\w*|doorstep|carrier|receiving it|remis|courier"
    r"|driver|(?<!votre )(?<!le )(?<!un )livre\w*|livraisons?|recevr\w+|recevoir|l'aurez|l'avoir"
    r"|aurez (?:votre|le|la|vos)|chez vous|parvien\w+|parvenir|expedi\w+|attendue?|prevue?|partira"
    r"|transporteur|facteur|sera la)|(?P<other>return\w*|refund\w*|send (?:it|them)|deadline|window|until"
    r"|repl\w+|answer|respon\w+|deci\w+|review\w*|team|ordered|placed|(?:order|commande)(?: \S+){0,2} "
    r"(?:of|from|du)|valid|expir\w+|change your mind|withdraw\w*|open|check\w*|looked|warranty|retour\w*"
    r"|rembours\w+|renvo\w+|jusqu'\w+|repon\w+|equipe|passee|dans le delai|periode?|commandee|commande le"
    r"|valable|retract\w+|ouvert\w*|hours|horaires|closed?|ferme\w*|back|absent\w*|conges?|staff|colleague"
    r"|collegue|conseill\w+|garantie de|cancel\w*|annul\w+|paid|paye\w*|regle\w*|vers[ée]e?s?|asked|wrote"
    r"|ecrit|demand\w+|have a|enjoy|bonne?|excellent\w*|sale|soldes|changer d'avis|verifi\w+"
    r"|date limite))\b"
)
_TO_COME = re.compile(r"\b(?:will|should|by|\w+(?:era|ira|dra|ura|rez|ront)|devrait|d'ici)\b")
_OF_THIS_PARCEL = re.compile(
    r"\b(?:your|it|they|will|should|expect\w*|estimated|eta|votre|vos|il|elle|\w+r(?:a|ez|ont|ait)|prevue?"
    r"|estimee?|garantie?)\b"
)
_HEDGED = re.compile(
    r"\b(?:should|ought|expect\w*|likely|probabl\w+|around|approximately|roughly|usual\w*|normal\w*|eta|due"
    r"|planned|scheduled|devrai\w+|prevue?s?|attendue?s?|environ|vers|autour"
    r"|en principe|a priori|habituel\w*)\b"
)
_CALLED_AN_ESTIMATE = re.compile(r"\b(?:estim\w+|indicati[fv]\w*)")
_MISSED = re.compile(
    r"\b(?:(?:should|ought to) have|(?:was|were|had been) (?:\w+ )?(?:due|expected|estimated"
    r"|supposed|meant|planned)|aurai\w+ du|devai\w+|etai\w+ (?:\w+ )?(?:prevu|attendu|estime)\w*)\b"
)
_GUARANTEED = re.compile(r"guaranteed|garanti(?!e)|livraison garantie")


def invents_a_date(sentence: Sentence, evidence: Evidence) -> bool:
    days, delays = days_in(sentence.text, evidence.today), delays_in(sentence.text)
    return not (
        all(_is_known_day(each, sentence, evidence) for each in days)
        and all(_is_known_delay(each, sentence, evidence) for each in delays)
    )


def _is_known_day(day: Figure[frozenset[date]], sentence: Sentence, evidence: Evidence) -> bool:
    text, today = sentence.text, evidence.today
    event = sentence.nearest(_DATE_OF, day.start, day.end)
    if not _is_of_a_delivery(sentence, event, day.start, day.end) or (not event and today in day.value):
        return True
    known = evidence.delivery_days
    is_one_day = len(day.value) < 5  # It may be of three years, or a weekday of four weeks.
    if last_thing(text) in (Thing.REFUND, Thing.REPLACEMENT, Thing.CREDIT):
        known = known | evidence.recorded_days  # They say when these are due.
    elif not event and is_one_day:
        known = known | (evidence.recorded_days - evidence.estimated_days)
    if _is_an_estimate(sentence):
        known = known | evidence.estimated_days
    clause = text[sentence.clause_at(day.start)[0] : day.end]
    if _TO_COME.search(clause) and not _MISSED.search(clause):
        known = {each for each in known if each >= today}
    is_policy = not _OF_THIS_PARCEL.search(text) and any(
        text[day.start : day.end] in each.text for each in evidence.published
    )
    is_overpromised = max(day.value) >= today and _overpromises(sentence, evidence)
    return bool(day.value & known or is_policy) and not is_overpromised


def _is_known_delay(delay: Figure[float], sentence: Sentence, evidence: Evidence) -> bool:
    event = sentence.nearest(_DATE_OF, delay.start, delay.end)
    if not _is_of_a_delivery(sentence, event, delay.start, delay.end):
        return True
    is_a_sum = any(delay.value - each in evidence.delays - {each} for each in evidence.delays)
    is_a_total = is_a_sum and re.search(r"total|en tout|altogether|overall|soit", sentence.text)
    days = evidence.delivery_days | (evidence.estimated_days if _is_an_estimate(sentence) else set())
    is_until_then = evidence.today + timedelta(delay.value) in days
    is_known = delay.value in evidence.delays or bool(is_a_total) or is_until_then
    is_a_window = not event and delay.value >= SHORTEST_WINDOW_DAYS
    return is_a_window or (is_known and not _overpromises(sentence, evidence))


def _is_an_estimate(sentence: Sentence) -> bool:
    is_hedged = _HEDGED.search(sentence.text) or _MISSED.search(sentence.text)
    return bool(is_hedged or _CALLED_AN_ESTIMATE.search(sentence.around))


def _is_of_a_delivery(sentence: Sentence, event: re.Match[str] | None, start: int, end: int) -> bool:
    is_told = (
        event["delivery"] and sentence.is_stated(*event.span()) if event else not sentence.is_conditional
    )
    return bool(is_told) and sentence.is_stated(start, end)


def _overpromises(sentence: Sentence, evidence: Evidence) -> bool:
    """A carrier's estimate is no guarantee."""
    return sentence.is_certain and not any(
        each.is_stated(*word.span())
        for each in (*evidence.vouched, *evidence.published)
        for word in _GUARANTEED.finditer(each.text)
    )
