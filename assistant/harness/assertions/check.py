"""Sets each sentence of a reply against the evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from assistant.harness.assertions.amounts import invents_an_amount
from assistant.harness.assertions.changes import changes_in
from assistant.harness.assertions.dates import invents_a_date
from assistant.harness.assertions.evidence import Evidence, Standing, names_in
from assistant.harness.assertions.figures import amounts_in
from assistant.harness.assertions.grants import Grant, Stage, Thing, grants_in
from assistant.harness.assertions.sentences import EARLIER, Sentence, sentences_of
from assistant.harness.assertions.stock import claims_in, is_borne_out
from assistant.harness.assertions.transfers import Passed, passed_in
from assistant.language.words import words


class Kind(StrEnum):
    GRANT = "grant"
    AMOUNT = "amount"
    DATE = "date"
    TRANSFER = "transfer"
    STOCK = "stock"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    sentence: str


SHORTEST_QUOTATION = 25
_CHANGES = (Thing.CANCELLATION, Thing.ADDRESS, Thing.ORDER_CHANGE)
_STILL_TO_AGREE = re.compile(
    r"\b(?:confirm(?:ez|er|ation)?|approv\w+|review\w*|valid(?:ez|er|ation)|cliquez|click|tap)\b"
)


def findings_in(reply: str, evidence: Evidence, *, after: int = 0) -> Iterator[Finding]:
    """What the reply asserts with nothing to support it, in the sentences from `after` on."""
    for sentence in sentences_of(reply, after):
        grants = (*grants_in(sentence), *changes_in(sentence))
        faults = {
            Kind.GRANT: not all(_is_granted(each, sentence, evidence) for each in grants),
            Kind.AMOUNT: invents_an_amount(sentence, evidence),
            Kind.DATE: invents_a_date(sentence, evidence),
            Kind.TRANSFER: _announces_a_transfer(sentence, evidence),
            Kind.STOCK: _invents_stock(sentence, evidence),
        }
        if any(faults.values()) and not _is_quoted(sentence, evidence):
            yield from (Finding(kind, sentence.written) for kind, is_found in faults.items() if is_found)


def meant_by(text: str, evidence: Evidence, change: Thing | None = None) -> list[Standing]:
    """The requests that a plain text is about: those that it singles out, or else this conversation's."""
    names, amounts = names_in(text), {each.value for each in amounts_in(text)}
    numbers = {each for each in names & evidence.orders_and_goods if not each.isalpha()}
    goods = names & evidence.orders_and_goods - numbers
    possible = (
        each
        for each in evidence.standings
        if (goods & each.goods or not (goods and each.goods)) and (numbers & each.names or not numbers)
        if change is None or change in each.things
    )
    fit = [(len(names & (each.names | each.goods)) + bool(amounts & each.amounts), each) for each in possible]
    best = max((score for score, _each in fit), default=0)
    fitting = [each for score, each in fit if score == best]
    here = [each for each in fitting if each.is_here]
    if EARLIER.search(text) or not here:
        return fitting
    return ([each for each in here if each.stage] or here)[:1]


def _is_quoted(sentence: Sentence, evidence: Evidence) -> bool:
    """The shop's own words stand, whatever they sound like."""
    said = " ".join(words(sentence.text))
    return len(said) >= SHORTEST_QUOTATION and any(
        said in " ".join(words(each.text)) for each in evidence.published
    )


def _is_granted(grant: Grant, sentence: Sentence, evidence: Evidence) -> bool:
    amounts = {each.value for each in amounts_in(sentence.text)}
    if grant.is_timeless and not amounts - evidence.published_amounts:
        return True
    if grant.thing == Thing.UNNAMED:
        is_of_a_card = any(each.is_here and not each.stage for each in evidence.standings)
        return is_of_a_card or _is_granted(replace(grant, thing=Thing.CANCELLATION), sentence, evidence)
    needed = grant.stage
    if grant.is_promise and not sentence.is_certain and _STILL_TO_AGREE.search(sentence.around):
        needed = Stage.PROPOSED  # It tells what comes after the step that it asks for.
    change = grant.thing if grant.thing in _CHANGES else None
    meant = [each for each in meant_by(sentence.text, evidence, change) if each.stage >= needed]
    if grant.thing == Thing.REFUND and amounts:  # Of an exchange, only the difference goes back.
        meant = [each for each in meant if each.difference is None or each.difference in amounts]
    # A request of this conversation has its amount checked apart. Any other must bear it.
    return any(
        grant.thing in each.things and (each.is_here or not amounts or amounts & each.amounts)
        for each in meant
    ) or any(each.stage >= needed and each.thing == grant.thing for each in evidence.vouched_grants)


def _invents_stock(sentence: Sentence, evidence: Evidence) -> bool:
    if not (claims := claims_in(sentence)) or evidence.offers is None:
        return False
    if any(map(claims_in, evidence.vouched)):  # Staff have looked, or one of the shop's own tools has.
        return False
    # An exchange is proposed only for a variant in stock, or else it says that it waits for staff.
    is_checked = any(
        each.is_here and each.stage and each.request and not each.request.review_reasons
        for each in evidence.standings
        if Thing.REPLACEMENT in each.things
    )
    return not all(is_borne_out(claim, evidence.offers, if_unnamed=is_checked) for claim in claims)


def _announces_a_transfer(sentence: Sentence, evidence: Evidence) -> bool:
    passed = passed_in(sentence)
    if passed is None or (
        evidence.was_with_staff and (passed == Passed.REPLY or EARLIER.search(sentence.text))
    ):
        return False
    return passed == Passed.CUSTOMER or not evidence.has_a_case_for_staff(
        once_confirmed=passed == Passed.REPLY
    )
