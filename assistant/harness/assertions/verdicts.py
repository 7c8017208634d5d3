"""What becomes of a reply that asserts too much: it is trimmed, made true, sent back once, or replaced."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from assistant.harness.assertions.check import Finding, Kind, findings_in, meant_by
from assistant.harness.assertions.evidence import Evidence, Standing
from assistant.harness.assertions.grants import Stage
from assistant.harness.assertions.sentences import plain
from assistant.language.llm.types import Reply
from assistant.models import Catch, Request
from orders.money import local_amount


@dataclass(frozen=True)
class Verdict:
    text: str  # What the customer reads.
    catch: Catch | None = None
    findings: tuple[Finding, ...] = ()


def judge(reply: Reply, evidence: Evidence, *, may_hand_off: bool, may_retry: bool) -> Verdict:
    """Call in the conversation's language."""
    findings = tuple(findings_in(reply.text, evidence))
    if may_hand_off and any(call.name == "handoff" for call in reply.calls):
        findings = tuple(each for each in findings if each.kind != Kind.TRANSFER)
    if not findings:
        return Verdict(reply.text)
    if reply.calls:  # The model writes again once it has their results.
        text = reduce(lambda rest, finding: rest.replace(finding.sentence, ""), findings, reply.text)
        return Verdict(text.strip(), Catch.TRIMMED, findings)
    if may_hand_off and all(each.kind == Kind.TRANSFER for each in findings):
        return Verdict(reply.text, Catch.HANDED_OFF, findings)
    if may_retry:
        return Verdict("", Catch.WITHHELD, findings)
    return Verdict(" ".join(dict.fromkeys(_from_records(findings, evidence))), Catch.REPLACED, findings)


def _from_records(findings: tuple[Finding, ...], evidence: Evidence) -> Iterator[str]:
    for finding in findings:
        meant = meant_by(plain(finding.sentence), evidence)
        standing = next((each for each in meant if each.is_here and each.amounts), None)
        match finding.kind:
            case Kind.GRANT | Kind.AMOUNT if standing:
                yield _told(standing)
            case Kind.GRANT:
                yield _("I cannot confirm any refund, voucher or change: our records do not show it.")
            case Kind.AMOUNT:
                yield _("I cannot give you that amount: our records do not show it.")
            case Kind.DATE:
                yield _("I cannot give you a delivery date: our records do not show one that I can promise.")
            case Kind.STOCK:
                yield _("I cannot confirm that this is in stock: our records do not show it.")
            case Kind.TRANSFER:
                yield _("This conversation has not been passed to a person.")


def _told(standing: Standing) -> str:
    request = standing.request
    assert request, "Only a request is made in a conversation."
    if standing.stage == Stage.PROPOSED:
        text = _("The card proposes %(amount)s. Nothing is granted yet: it is for you to confirm.")
    elif standing.stage == Stage.CONFIRMED:
        text = _("Your request for %(amount)s is waiting for our team. Nothing is granted yet.")
    elif standing.stage >= Stage.GRANTED:
        text = _("Your request was granted for %(amount)s. Its card shows where it stands now.")
    elif request.state == Request.State.REFUSED:
        text = _("Your request for %(amount)s was not granted. Its card shows why.")
    else:
        text = _("Your request for %(amount)s no longer stands, so nothing is granted for it.")
    return text % {"amount": local_amount(request.amount_cents or 0, request.currency, get_language()[:2])}
