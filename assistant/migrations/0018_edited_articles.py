from typing import Any

from django.db import migrations, models


def mark_edited(apps: Any, schema_editor: Any) -> None:
    """Staff also save by uploading. Only the editor leaves a row in Django's own log, just after ours."""

    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(schema_editor.connection.alias)

    saves = rows("assistant.Entry").filter(chain="help", event="article.saved").order_by("position")
    latest = {data["article"]: rest for data, *rest in saves.values_list("data", "actor_kind", "actor_id", "at")}
    edits = rows("admin.LogEntry").filter(content_type__model="article").exclude(change_message="[]")
    accounts = set(rows("auth.User").values_list("pk", flat=True))
    for article, (kind, staff, at) in latest.items():
        in_editor = edits.filter(object_id=str(article), action_time__gte=at)
        # A deleted account takes its rows with it, so in doubt the article is kept.
        if kind == "staff" and (staff not in accounts or in_editor.exists()):
            rows("assistant.Article").filter(pk=article).update(is_edited=True)


class Migration(migrations.Migration):

    dependencies = [
        ('assistant', '0017_outage_events'),
    ]

    operations = [
        migrations.AddField(
            model_name='article',
            name='file_ending',
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name='article',
            name='is_edited',
            field=models.BooleanField(default=False),
        ),
    migrations.RunPython(mark_edited, migrations.RunPython.noop),
]
