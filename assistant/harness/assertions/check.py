"""Sets each sentence of a reply against the evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from assistant.harness.assertions.amounts import invents_an_amount
from assistant.harness.assertions.dates import invents_a_date
from assistant.harness.assertions.evidence import Evidence, Standing, Voice, names_in
from assistant.harness.assertions.figures import amounts_in
from assistant.harness.assertions.grants import Grant, Stage, grants_in, last_thing
from assistant.harness.assertions.sentences import EARLIER, Sentence, plain, sentences_of
from assistant.harness.assertions.transfers import Passed, passed_in


class Kind(StrEnum):
    GRANT = "grant"
    AMOUNT = "amount"
    DATE = "date"
    TRANSFER = "transfer"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    sentence: str


_STILL_TO_AGREE = re.compile(
    r"\b(?:confirm(?:ez|er|ation)?|approv\w+|review\w*|valid(?:ez|er|ation)|cliquez|click|tap)\b"
)


def findings_in(reply: str, evidence: Evidence, *, after: int = 0) -> Iterator[Finding]:
    """What the reply asserts with nothing to support it, in the sentences from `after` on."""
    topic = last_thing(plain(reply[max(after - 300, 0) : after]))
    for sentence in sentences_of(reply[after:]):
        grants = list(grants_in(sentence, topic))
        faults = {
            Kind.GRANT: any(not _is_granted(each, sentence, reply, evidence) for each in grants),
            Kind.AMOUNT: invents_an_amount(sentence, reply, evidence),
            Kind.DATE: invents_a_date(sentence, evidence),
            Kind.TRANSFER: _announces_a_transfer(sentence, evidence),
        }
        yield from (Finding(kind, sentence.written) for kind, is_found in faults.items() if is_found)
        topic = last_thing(sentence.text) or topic


def meant_by(text: str, evidence: Evidence) -> list[Standing]:
    """The requests that a plain text is about: those that it singles out, or else this conversation's."""
    names, amounts = names_in(text), {each.value for each in amounts_in(text)}
    possible = (each for each in evidence.standings if names & each.goods or not names & each.other_goods)
    fit = [(len(names & (each.names | each.goods)) + bool(amounts & each.amounts), each) for each in possible]
    best = max((score for score, _each in fit), default=0)
    fitting = [each for score, each in fit if score == best]
    here = [each for each in fitting if each.is_here]
    if EARLIER.search(text) or not here:
        return fitting
    return ([each for each in here if each.stage] or here)[:1]


def _is_granted(grant: Grant, sentence: Sentence, reply: str, evidence: Evidence) -> bool:
    needed = grant.stage
    if grant.is_promise and not sentence.is_certain and _STILL_TO_AGREE.search(plain(reply)):
        needed = Stage.PROPOSED  # It tells what comes after the step that it asks for.
    if any(each.stage >= needed and grant.thing in each.things for each in meant_by(sentence.text, evidence)):
        return True
    said = (each for text in evidence.texts(Voice.STAFF) for each in sentences_of(text))
    if any(each.stage >= needed and each.thing == grant.thing for one in said for each in grants_in(one)):
        return True
    return any(last_thing(plain(text.replace("_", " "))) == grant.thing for text in evidence.outside_words)


def _announces_a_transfer(sentence: Sentence, evidence: Evidence) -> bool:
    passed = passed_in(sentence)
    if passed is None or (EARLIER.search(sentence.text) and evidence.was_with_staff):
        return False
    return passed == Passed.CUSTOMER or not evidence.has_a_case_for_staff
