"""An article made from an unanswered question took the customer's words as its title, address and id."""

import json
import re
from collections import defaultdict
from datetime import timedelta
from itertools import count, pairwise
from typing import Any

from django.db import migrations, models
from django.db.models import Q
from django.utils import timezone
from django.utils.text import slugify

ADDITION = 1
SAME_REQUEST = timedelta(seconds=2)
STREETS = "rue|avenue|av|boulevard|bd|chemin|impasse|all[ée]e|place|route|quai|street|st|road|rd|lane|drive|close"
# An e-mail address, a postcode, a phone number or a street. "Livrez-vous en 24h ?" names nobody.
CONTACT_DETAILS = re.compile(rf"@|\d{{5}}|(?:\d\d[ .]){{4}}|\b\d+\W+(?:\w+ ){{0,2}}(?:{STREETS})\b", re.IGNORECASE)


def mend_articles(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(schema_editor.connection.alias)

    history = rows("admin.LogEntry").filter(
        content_type__app_label="assistant", content_type__model="article"
    )
    written = set(map(int, history.filter(action_flag=ADDITION).values_list("object_id", flat=True)))
    articles, entries, payloads = (rows(f"assistant.{name}") for name in ("Article", "Entry", "Payload"))
    articles.filter(pk__in=written).update(is_named_by_title=True)

    log = entries.filter(chain="help")
    saves = payloads.filter(entry__in=log.filter(event="article.saved")).order_by("-pk")
    first_saves = {
        data["article"]: (kind == "staff" and staff, json.loads(text)["text"])
        for data, kind, staff, text in saves.values_list(
            "entry__data", "entry__actor_kind", "entry__actor_id", "text"
        ).iterator()
    }
    # A deleted account takes its admin's history with it, so any article of its may have been written there.
    accounts = set(rows("auth.User").values_list("pk", flat=True))
    first_titles = {
        pk: title
        for pk, (staff, title) in first_saves.items()
        if pk in written or (staff and staff not in accounts)
    }
    if not first_titles:
        return
    askers = _askers(payloads, set(first_titles.values()))
    closed_gaps = _closed_gaps(log)

    for pk, first_title in first_titles.items():
        own_history, article = history.filter(object_id=str(pk)), articles.filter(pk=pk).first()
        # An imported FAQ also has questions for titles, but its file gave it its id.
        is_copied = first_title in askers and (pk in written or pk in closed_gaps)
        # An erasure took the question away, but left its mark where the admin's history named the customer.
        named_the_erased = own_history.filter(action_flag=ADDITION, object_repr__contains="[erased]").exists()
        is_unchanged = article and article.title == first_title
        if not (is_copied or named_the_erased or (pk in closed_gaps and not is_unchanged)):
            continue
        is_personal = named_the_erased or (is_copied and _may_identify(first_title, askers[first_title]))
        if is_unchanged and not is_personal:
            continue  # Staff have published it as their title, and it names nobody.
        title = article.title if article and not is_unchanged else f"Article {pk}"
        own_history.update(object_repr=title[:200])
        payloads.filter(entry__in=log.filter(data__article=pk)).delete()
        if is_unchanged:  # Staff must choose its title, and its passages are indexed under the old one.
            article.is_published = False
            article.passages.all().delete()
        if article:
            article.title, article.changed_at = title, timezone.now()
            article.slug = article.key = _free_slug(title, articles.exclude(pk=pk))
            article.is_named_by_title = True
            article.save()


def _askers(payloads: Any, titles: set[str]) -> dict[str, set[str]]:
    """For each title that is a customer's question word for word, the names of those who asked it."""
    asked = payloads.filter(
        Q(entry__event="message.received") | Q(entry__event="tool.called", entry__data__tool="search_help")
    )
    askers = defaultdict(set)
    for text, name in asked.values_list("text", "entry__customer__name").iterator():
        content = json.loads(text)
        try:
            question = (
                content["text"][-500:] if "text" in content else json.loads(content["arguments"])["query"]
            )
            title = " ".join(question.split())[:300].strip()
        except (ValueError, LookupError, TypeError, AttributeError):
            continue  # A call that the gate refused.
        if title in titles:
            askers[title].add(name or "")
    return askers


def _closed_gaps(log: Any) -> set[int]:
    """The articles whose saving closed unanswered questions."""
    return {
        saved.data["article"]
        for saved, closed in pairwise(log.order_by("position").iterator())
        if (saved.event, closed.event) == ("article.saved", "gaps.closed")
        and saved.actor_id == closed.actor_id
        and closed.at - saved.at < SAME_REQUEST
    }


def _may_identify(title: str, names: set[str]) -> bool:
    words = {word for name in names for word in _slug(name).split("-") if len(word) > 2}
    return bool(CONTACT_DETAILS.search(title) or words & set(_slug(title).split("-")))


def _slug(text: str) -> str:
    return slugify(re.sub(r"[/.'’]", " ", text))


def _free_slug(title: str, others: Any) -> str:
    base = _slug(title)[:80].strip("-_") or "article"
    taken = {name for names in others.values_list("slug", "key") for name in names}
    return next(slug for n in count(1) if (slug := base if n == 1 else f"{base}-{n}") not in taken)


class Migration(migrations.Migration):
    dependencies = [
        ("assistant", "0015_conversation_network"),
        ("admin", "0003_logentry_add_action_flag_choices"),
    ]

    operations = [
        migrations.AddField(
            model_name="article",
            name="is_named_by_title",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunPython(mend_articles, migrations.RunPython.noop),
    ]
