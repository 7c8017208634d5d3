from typing import Any

from django.db import migrations, models


def leave_undecided(apps: Any, schema_editor: Any) -> None:
    """Nothing recorded which shops drop the header. Each connection finds out at its next call."""
    connections = apps.get_model("orders", "Connection").objects.using(schema_editor.connection.alias)
    connections.filter(platform="woocommerce").update(sends_keys_in_url=None)


class Migration(migrations.Migration):
    dependencies = [("orders", "0005_what_was_known")]

    operations = [
        migrations.AddField(
            model_name="connection",
            name="sends_keys_in_url",
            field=models.BooleanField(db_default=False, default=False, null=True),
        ),
        migrations.RunPython(leave_undecided, migrations.RunPython.noop),
    ]
