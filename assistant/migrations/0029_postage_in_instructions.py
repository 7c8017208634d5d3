from typing import Any

from django.db import migrations


def leave_to_the_instructions(apps: Any, schema_editor: Any) -> None:
    """Shops were asked to say there who pays, and a default must not contradict them."""
    rules = apps.get_model("assistant", "Rules").objects
    rules.exclude(return_instructions_en="", return_instructions_fr="").update(postage="")


class Migration(migrations.Migration):
    dependencies = [("assistant", "0028_products_imported")]

    operations = [migrations.RunPython(leave_to_the_instructions, migrations.RunPython.noop)]
