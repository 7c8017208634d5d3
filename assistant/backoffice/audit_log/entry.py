"""What one entry's page shows."""

import json
from typing import Any

from django.db.models import Q, QuerySet

from assistant.backoffice.audit_log.rows import parents, rows_of, summary
from assistant.models import Entry, Event

_MAY_HAVE_CHILDREN = (Event.MODEL_REPLIED, Event.TASK_STARTED, Event.SUGGESTION_ASKED, Event.PLAN_MADE)


def context_of(entry: Entry) -> dict[str, Any]:
    chain = Entry.objects.filter(chain_id=entry.chain_id).select_related("payload").order_by("position")
    kind, _colon, subject = entry.chain_id.partition(":")
    above = [(label, chain.filter(position=position).first()) for label, position in parents(entry)]
    return {
        "row": rows_of([entry])[0],
        "conversation_id": subject if kind == "conversation" else "",
        "parents": [(label, parent.pk) for label, parent in above if parent],
        "children": [(child, summary(child)) for child in _children(entry, chain)],
        "data": _indented(entry.data),
        "content": _content(entry),
    }


def _children(entry: Entry, chain: QuerySet[Entry]) -> list[Entry]:
    """Each sub-agent's entries stand together, though they were written in turn with the others'."""
    if entry.event not in _MAY_HAVE_CHILDREN:
        return []
    later, here = chain.filter(position__gt=entry.position), entry.position
    tasks = [here, *later.filter(data__asked_in=here).values_list("position", flat=True)]
    found = later.filter(Q(data__asked_in=here) | Q(data__task__in=tasks) | Q(data__plan=here))
    return sorted(
        found, key=lambda child: child.data["step"] if child.data.get("plan") == here else child.task or 0
    )


def _content(entry: Entry) -> str:
    try:
        return _indented(entry.content)
    except ValueError:  # Edited in the database. A failed verification leads here.
        return entry.payload.text


def _indented(value: dict[str, Any]) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) if value else ""
