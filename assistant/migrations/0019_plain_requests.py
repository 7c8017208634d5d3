from typing import Any

from django.db import migrations, models


def mark_plain(apps: Any, schema_editor: Any) -> None:
    """Until now, only returns had a kind of their own."""
    apps.get_model("assistant", "Request").objects.exclude(tool="create_return_voucher").update(is_plain=True)


class Migration(migrations.Migration):
    dependencies = [("assistant", "0018_edited_articles")]

    operations = [
        migrations.AddField(
            model_name="request",
            name="is_plain",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunPython(mark_plain, migrations.RunPython.noop),
        migrations.RemoveIndex(model_name="request", name="other_requests"),
        migrations.AddIndex(
            model_name="request",
            index=models.Index(condition=models.Q(("is_plain", True)), fields=["tool"], name="plain_requests"),
        ),
    ]
