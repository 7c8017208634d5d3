"""Erases one conversation, and what was drawn from it. Money records and withdrawals stay."""

import json
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal

from assistant import audit
from assistant.conversations.log import lock_conversation
from assistant.customers.rights.examples import delete_examples
from assistant.customers.rights.owed import cancel_requests
from assistant.customers.rights.periods import NOTE_VERSIONS
from assistant.customers.rights.texts import delete_payloads, erase_conversation
from assistant.knowledge.memory.notes import delete_note
from assistant.models import TOOL_CALL_EVENTS, Code, Conversation, Entry, Event, Job, Mail, Note, Request
from assistant.plumbing.outbox import GATHER_MISSED, SEND
from orders.actors import Actor

erasing_mails = Signal()  # With `mail_ids`, for whoever keeps what was sent.


class HasGrown(Exception):
    """Its customer has written since the operator read it."""


@transaction.atomic
def erase_with_copies(
    conversation: Conversation, *, actor: Actor, cause: str = "request", seen_position: int | None = None
) -> None:
    """Safe to repeat. After retention, which leaves notes and mails to their own periods, it takes those."""
    conversation = lock_conversation(conversation)
    if seen_position is not None and seen_position < conversation.last_message_position:
        raise HasGrown
    cancel_requests(requests_in(conversation).filter(state=Request.State.PROPOSED), actor=actor)
    delete_examples(conversation.entries, None, actor=actor)
    _delete_mails(conversation)
    if conversation.customer:
        for note in notes_from(conversation):
            delete_note(conversation.customer, note.pk, actor=actor)
        elsewhere = [*_copies_of(conversation), *_mcp_calls_behind(conversation)]
        delete_payloads(Entry.objects.filter(pk__in=elsewhere))
    erase_conversation(conversation, actor=actor, cause=cause)


def requests_in(conversation: Conversation) -> QuerySet[Request]:
    return Request.objects.filter(conversation=conversation)


def notes_from(conversation: Conversation) -> QuerySet[Note]:
    return Note.objects.filter(customer=conversation.customer_id, source__chain=conversation.chain_key)


def _copies_of(conversation: Conversation) -> list[int]:
    """The versions of its notes, and the notices and searches that quote it in their other conversations."""
    assert conversation.customer_id
    entries = list(conversation.entries)
    own, said = {each.pk for each in entries}, _bare(" ".join(each.text for each in entries))
    theirs = Entry.objects.filter(customer=conversation.customer_id, payload__isnull=False)
    noted = theirs.filter(chain=audit.customer_chain(conversation.customer_id), event__in=NOTE_VERSIONS)
    versions = [each for each in noted.select_related("payload") if each.data["message"] in own]
    notes = [json.dumps(each.text, ensure_ascii=False) for each in versions]  # As a payload writes them.
    may_quote = Q(event__in=(Event.NOTE_SHOWN, Event.NOTE_UNDONE)) | Q(
        event__in=TOOL_CALL_EVENTS, data__tool__in=("search_history", "remember", "forget")
    )

    def quotes_it(entry: Entry) -> bool:
        passages = (_bare(each["text"]) for each in entry.content.get("result", {}).get("passages", []))
        quotes_a_note = any(each in entry.payload.text for each in notes)
        return quotes_a_note or any(each and each in said for each in passages)

    quoting = filter(quotes_it, theirs.filter(may_quote).select_related("payload"))
    return [each.pk for each in (*versions, *quoting)]


def _mcp_calls_behind(conversation: Conversation) -> list[int]:
    """Those that made its cards. Each has the request's comment, and names the request in its result."""
    assert conversation.customer_id
    cards = set(map(str, requests_in(conversation).values_list("pk", flat=True)))
    chain = audit.customer_chain(conversation.customer_id)
    proposals = Entry.objects.of_chain(chain).filter(data__decision="proposed", payload__isnull=False)
    return [each.pk for each in proposals if each.content["result"].get("request_id") in cards]


def _bare(text: str) -> str:
    """A passage may have been cut and respaced."""
    return "".join(filter(str.isalnum, text))


def _delete_mails(conversation: Conversation) -> None:
    """Not the news of a decision or a voucher, which is worded from the money records."""
    kinds = (Mail.Kind.MISSED, Mail.Kind.PROPOSAL, Mail.Kind.CODE)
    mails = Mail.objects.filter(conversation=conversation, kind__in=kinds)
    Code.objects.filter(pk__in=mails.values("code")).delete()
    ids: list[UUID] = list(mails.values_list("pk", flat=True))
    Job.objects.filter(
        Q(kind=SEND, subject__in=list(map(str, ids))) | Q(kind=GATHER_MISSED, subject=str(conversation.pk))
    ).delete()
    mails.delete()
    erasing_mails.send(Mail, mail_ids=ids)
