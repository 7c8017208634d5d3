from typing import Any

from django.db import migrations, models
from django.db.models.functions import Coalesce


def mark_urgent(apps: Any, schema_editor: Any) -> None:
    """What waits already keeps its deadline."""
    is_a_change = models.Q(tool__in=["cancel_order", "change_address"], is_plain=False)
    is_a_change |= models.Q(calculation__is_swap=True)
    waits = models.Q(is_a_change, state="awaiting_approval") | models.Q(state="under_way", task_cause__gt="")
    due = Coalesce("decide_by", "confirmed_at")
    apps.get_model("assistant", "Request").objects.filter(waits).update(urgent_by=due)


class Migration(migrations.Migration):
    dependencies = [("assistant", "0030_the_desk")]
    operations = [migrations.RunPython(mark_urgent, migrations.RunPython.noop)]
