from typing import Any

from django.db import migrations, models


def fill_in(apps: Any, editor: Any) -> None:
    orders, vouchers = (apps.get_model("orders", name).objects for name in ("Order", "Voucher"))
    connected = apps.get_model("orders", "Connection").objects.exclude(platform="other").values("source")
    was_read_from_a_shop = models.Q(source__in=connected, shop_updated_at__isnull=False)
    orders.filter(was_read_from_a_shop | models.Q(shop_refunds_cents__gt=0)).update(knows_refunds=True)
    vouchers.filter(remedy="store_credit").update(credit_cents=models.F("amount_cents"))


class Migration(migrations.Migration):

    dependencies = [
        ('orders', '0004_proof'),
    ]

    operations = [
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
