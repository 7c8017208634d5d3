"""Changes the shop's rules, which the gate applies. Each change is a new version."""

from datetime import date
from typing import Any

from django.db import transaction
from django.utils import timezone

from assistant import audit
from assistant.models import Event, Rules
from orders.actors import Actor


@transaction.atomic
def change_rules(*, actor: Actor, **values: Any) -> Rules:
    """Add a version with these values, unless they change nothing."""
    # Two changes at once must not both start from the same version.
    audit.lock_chain(audit.SHOP_CHAIN)
    rules = Rules.current()
    changes = {
        name: {"from": _for_json(getattr(rules, name)), "to": _for_json(value)}
        for name, value in values.items()
        if getattr(rules, name) != value
    }
    if not changes:
        return rules
    for name, value in values.items():
        setattr(rules, name, value)
    rules.pk, rules.changed_at, rules.changed_by_id = None, timezone.now(), actor.id
    rules.save(force_insert=True)
    data = {"rules": rules.pk, "fields": list(changes)}
    audit.record(audit.SHOP_CHAIN, Event.RULES_CHANGED, actor=actor, data=data, content=changes)
    return rules


def _for_json(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date) else value
